package io.sluice.itests.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_TRANSIENT;

import aQute.bnd.osgi.Domain;
import aQute.bnd.version.Version;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Writes what bundles export as text, with a line for each package, type and member. Names, descriptors and generic
 * signatures are those of the class file. {@link StubJar} reads the text back.
 */
final class ApiListing {
    private static final Pattern TYPE_NAME = Pattern.compile("io/sluice/[\\w/$]+");

    private final Map<String, String> exports = new TreeMap<>();
    private final Map<String, ClassNode> classes = new HashMap<>();
    private final Map<String, String> listed = new TreeMap<>();

    private ApiListing() {}

    static String of(List<Path> bundles) throws IOException {
        ApiListing listing = new ApiListing();
        for (Path bundle : bundles) {
            listing.read(bundle);
        }
        listing.classes.values().stream().filter(listing::isExported).forEach(listing::list);

        Version release = new Version(Domain.domain(bundles.get(0).toFile()).getBundleVersion());
        StringBuilder text = new StringBuilder("# Written by the build. See docs/building.md.\n");
        text.append("release " + release.getWithoutQualifier() + "\n\n");
        listing.exports.forEach((name, version) -> text.append("package " + name + " " + version + "\n"));
        listing.listed.values().forEach(type -> text.append('\n').append(type));
        return text.toString();
    }

    private void read(Path bundle) throws IOException {
        Domain.domain(bundle.toFile())
                .getExportPackage()
                .forEach((name, attributes) -> exports.put(name, attributes.getVersion()));
        try (ZipFile jar = new ZipFile(bundle.toFile())) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class") && !entry.getName().endsWith("-info.class")) {
                    ClassNode type = new ClassNode();
                    new ClassReader(jar.getInputStream(entry)).accept(type, ClassReader.SKIP_CODE);
                    classes.put(type.name, type);
                }
            }
        }
    }

    private boolean isExported(ClassNode type) {
        String packageName = type.name.substring(0, type.name.lastIndexOf('/')).replace('/', '.');
        return exports.containsKey(packageName)
                && isVisible(access(type))
                && nesting(type)
                        .map(nested -> isExported(classes.get(nested.outerName)))
                        .orElse(true);
    }

    /** Lists a type and those that it names: a hidden supertype passes its public members on. */
    private void list(ClassNode type) {
        if (!listed.containsKey(type.name)) {
            String lines = describe(type);
            listed.put(type.name, lines);
            TYPE_NAME
                    .matcher(lines)
                    .results()
                    .map(name -> classes.get(name.group()))
                    .filter(named -> named != null)
                    .forEach(this::list);
        }
    }

    private static String describe(ClassNode type) {
        StringBuilder lines = new StringBuilder("type " + type.name + Modifier.words(access(type)))
                .append(isProviderType(type) ? " provider" : "")
                .append(attribute(
                        "in", nesting(type).map(nested -> nested.outerName).orElse(null)))
                .append(attribute("extends", type.superName))
                .append(attribute("implements", String.join(",", type.interfaces)))
                .append(attribute("generic", type.signature))
                .append('\n');
        type.fields.stream().filter(field -> isVisible(field.access)).forEach(field -> lines.append(describe(field)));
        type.methods.stream()
                .filter(method -> isVisible(method.access))
                .sorted(comparing(method -> method.name + method.desc))
                .forEach(method -> lines.append(describe(method)));
        return lines.toString();
    }

    private static String describe(FieldNode field) {
        // A field's "transient" is the same bit as a method's "varargs".
        return "  field " + field.name + " " + field.desc + Modifier.words(field.access & ~ACC_TRANSIENT)
                + attribute("generic", field.signature)
                + (field.value == null ? "" : " value=" + URLEncoder.encode(field.value.toString(), UTF_8)) + "\n";
    }

    private static String describe(MethodNode method) {
        return "  method " + method.name + " " + method.desc + Modifier.words(method.access)
                + attribute("throws", String.join(",", method.exceptions))
                + attribute("generic", method.signature) + "\n";
    }

    private static String attribute(String key, @Nullable String value) {
        return value == null || value.isEmpty() ? "" : " " + key + "=" + value;
    }

    /** A sealed type counts as one, since users cannot implement it either. */
    private static boolean isProviderType(ClassNode type) {
        return type.permittedSubclasses != null
                || (type.invisibleAnnotations != null
                        && type.invisibleAnnotations.stream()
                                .anyMatch(
                                        annotation -> annotation.desc.equals(Type.getDescriptor(ProviderType.class))));
    }

    /** Only the InnerClasses attribute has the declared modifiers of a nested type. */
    private static int access(ClassNode type) {
        return nesting(type).map(nested -> nested.access).orElse(type.access);
    }

    private static Optional<InnerClassNode> nesting(ClassNode type) {
        return type.innerClasses.stream()
                .filter(nested -> nested.name.equals(type.name) && nested.outerName != null)
                .findAny();
    }

    private static boolean isVisible(int access) {
        return (access & (ACC_PUBLIC | ACC_PROTECTED)) != 0 && (access & ACC_SYNTHETIC) == 0;
    }
}
