package io.sluice.launcher;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.osgi.framework.BundleContext;
import org.osgi.service.cm.ConfigurationAdmin;

/**
 * Feeds Config Admin from a folder. Felix FileInstall would do this, but it gives up on a file that it once failed to
 * read, and drops one that spells a key in two ways.
 */
final class ConfigFolder {
    private static final Pattern CONFIGURATION = Pattern.compile("[^.].*\\.(cfg|config)");

    private final Path folder;
    private final BundleContext context;
    private final TerminalLog log;
    private final MisnamedFiles misnamed;
    private final Map<Path, ConfigFile> files = new TreeMap<>();

    /** The folder's time of modification when it was last listed, or reported as unlistable. */
    private long accountedFor;

    ConfigFolder(Path folder, BundleContext context, TerminalLog log) {
        this.folder = folder;
        this.context = context;
        this.log = log;
        this.misnamed = new MisnamedFiles(log);
    }

    static ConfigurationAdmin admin(BundleContext context) throws IOException {
        var service = context.getServiceReference(ConfigurationAdmin.class);
        if (service == null) {
            throw new IOException("Config Admin is not running; the distribution's system folder is incomplete");
        }
        return context.getService(service);
    }

    /** Reads every file before it returns. */
    void load() throws IOException {
        // A file is read at the second look that finds it the same.
        scan();
        scan();
        for (Map.Entry<Path, ConfigFile> file : files.entrySet()) {
            if (file.getValue().leavesAGuess()) {
                throw new IOException("correct or remove " + file.getKey());
            }
        }
    }

    /** Acts on the changes since the last call. One thread at a time. */
    void scan() {
        list();
        try {
            ConfigurationAdmin admin = admin(context);
            // Deletions come first, so that a renamed file does not meet its own old configuration.
            files.values().stream()
                    .sorted(Comparator.comparing(ConfigFile::wasPresent))
                    .forEachOrdered(file -> file.look(admin));
        } catch (IOException | IllegalStateException e) {
            // Config Admin or the framework is stopped. The changes stay due.
        }
        files.values().removeIf(ConfigFile::isGone);
    }

    private void list() {
        long modified = folder.toFile().lastModified();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                String name = String.valueOf(entry.getFileName());
                misnamed.check(name);
                if (CONFIGURATION.matcher(name).matches()) {
                    files.computeIfAbsent(entry, path -> new ConfigFile(path, log));
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            // While the folder is unchanged, a failed listing hides nothing.
            if (modified != accountedFor) {
                log.error("cannot list " + folder + " yet, and will keep trying", e);
            }
        }
        accountedFor = modified;
    }
}
