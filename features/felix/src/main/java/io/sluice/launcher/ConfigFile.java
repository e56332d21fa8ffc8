package io.sluice.launcher;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.felix.utils.properties.TypedProperties;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;

/**
 * {@code PID.cfg} or {@code FACTORY-NAME.cfg}, kept in step with its configuration. It is parsed by the library that
 * Karaf uses, so one file serves both. One thread at a time.
 */
final class ConfigFile {
    /** What tells one save from the next. Reading it takes no descriptor. */
    private record Stamp(
            FileTime modified, long size, @Nullable Object identity) {}

    private final Path path;
    private final String stem;
    private final TerminalLog log;
    private Optional<Stamp> seen = Optional.empty();
    private Optional<Stamp> handled = Optional.empty();
    private String reported = "";
    private boolean inForce;

    ConfigFile(Path path, TerminalLog log) {
        String name = String.valueOf(path.getFileName());
        this.path = path;
        this.stem = name.substring(0, name.lastIndexOf('.'));
        this.log = log;
    }

    /** Notes the file's state, and acts on a change that has stood since the last look, when a save is surely over. */
    void look(ConfigurationAdmin admin) {
        try {
            Optional<Stamp> before = seen;
            seen = stamp();
            if (seen.equals(before) && !seen.equals(handled)) {
                apply(admin);
                handled = seen;
                reported = "";
            }
        } catch (IOException e) {
            if (!reported.equals(e.toString())) {
                reported = e.toString();
                log.error("cannot read " + path + " yet, and will keep trying", e);
            }
        } catch (IllegalStateException stopping) {
            // Config Admin has just gone. The change stays due.
        } catch (RuntimeException | StackOverflowError | LinkageError e) {
            handled = seen;
            log.error("cannot parse " + path + ", so it changes nothing", e);
        }
    }

    /** Tells whether the last look found the file. */
    boolean wasPresent() {
        return seen.isPresent();
    }

    boolean isGone() {
        return seen.isEmpty() && handled.isEmpty();
    }

    /** Tells whether a component would start on its defaults, where this file may say otherwise. */
    boolean leavesAGuess() {
        return !inForce && !isGone() && hasDefaults();
    }

    private boolean hasDefaults() {
        return stem.equals("io.sluice.reactor") || stem.equals("io.sluice.blocking");
    }

    private Optional<Stamp> stamp() throws IOException {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return file.isRegularFile()
                    ? Optional.of(new Stamp(file.lastModifiedTime(), file.size(), file.fileKey()))
                    : Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    private void apply(ConfigurationAdmin admin) throws IOException {
        if (seen.isPresent()) {
            Map<String, Object> properties = read();
            configuration(admin).updateIfDifferent(FrameworkUtil.asDictionary(properties));
        } else {
            configuration(admin).delete();
        }
        inForce = seen.isPresent();
    }

    private Configuration configuration(ConfigurationAdmin admin) throws IOException {
        int dash = stem.indexOf('-');
        return dash > 0
                ? admin.getFactoryConfiguration(stem.substring(0, dash), stem.substring(dash + 1), "?")
                : admin.getConfiguration(stem, "?");
    }

    private Map<String, Object> read() throws IOException {
        String text = FileLimits.read(path);
        if (!stem.startsWith("io.sluice.")) {
            TypedProperties parsed = new TypedProperties();
            parsed.load(new StringReader(text));
            return new TreeMap<>(parsed);
        }
        Set<String> overridden = SluiceProperties.overriddenKeys(text);
        if (!overridden.isEmpty()) {
            log.warn(path + " sets " + String.join(", ", overridden) + " more than once, and only the last value counts"
                    + (stem.startsWith("io.sluice.relay-") ? "; each relay needs a file of its own" : ""));
        }
        return SluiceProperties.parse(text);
    }
}
