package io.sluice.itests.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.V17;

import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.osgi.annotation.versioning.ProviderType;

/** Turns an {@link ApiListing} into a bundle of classes without code, since Revapi and bnd compare only jars. */
final class StubJar {
    private final String listing;
    private final Path path;
    private final Predicate<String> hidden;
    private final Map<String, String> exports = new HashMap<>();
    private final Map<String, ClassNode> classes = new HashMap<>();
    private ClassNode type = new ClassNode();
    private String release = "";

    StubJar(String listing, Path path) throws IOException {
        this(listing, path, name -> false);
    }

    private StubJar(String listing, Path path, Predicate<String> hidden) throws IOException {
        this.listing = listing;
        this.path = path;
        this.hidden = hidden;
        listing.lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .forEach(line -> add(List.of(line.strip().split(" "))));
        write();
    }

    /** Writes a copy in which the types with matching binary names are package-private. */
    StubJar hiding(Predicate<String> names) throws IOException {
        return new StubJar(listing, path.resolveSibling("reduced-" + path.getFileName()), names);
    }

    File file() {
        return path.toFile();
    }

    String release() {
        return release;
    }

    String versionOf(String packageName) {
        return exports.get(packageName);
    }

    private void add(List<String> line) {
        String name = line.get(1);
        switch (line.get(0)) {
            case "release" -> release = name;
            case "package" -> exports.put(name, line.get(2));
            case "type" -> addType(name, line.subList(2, line.size()));
            case "field" -> addField(name, line.get(2), line.subList(3, line.size()));
            case "method" -> addMethod(name, line.get(2), line.subList(3, line.size()));
            default -> throw new IllegalArgumentException("Not a line of an API listing: " + String.join(" ", line));
        }
    }

    private void addType(String name, List<String> words) {
        int access = Modifier.access(words);
        if (hidden.test(name.replace('/', '.'))) {
            access &= ~(ACC_PUBLIC | ACC_PROTECTED);
        }
        // In the header of a class file, a protected type is public and no type is static.
        int header = (access & ~(ACC_PROTECTED | ACC_STATIC)) | ((access & ACC_PROTECTED) == 0 ? 0 : ACC_PUBLIC);
        type = new ClassNode();
        type.visit(V17, header, name, value(words, "generic"), value(words, "extends"), values(words, "implements"));
        if (words.contains("provider")) {
            type.visitAnnotation(Type.getDescriptor(ProviderType.class), false);
        }
        String outer = value(words, "in");
        if (outer != null) {
            // A listing is sorted by name, so the outer type has been read.
            for (ClassNode either : List.of(type, classes.get(outer))) {
                either.visitInnerClass(name, outer, name.substring(outer.length() + 1), access);
            }
        }
        classes.put(name, type);
    }

    private void addField(String name, String descriptor, List<String> words) {
        String text = value(words, "value");
        Object constant = text == null ? null : constant(descriptor, URLDecoder.decode(text, UTF_8));
        type.visitField(Modifier.access(words), name, descriptor, value(words, "generic"), constant);
    }

    private void addMethod(String name, String descriptor, List<String> words) {
        type.visitMethod(Modifier.access(words), name, descriptor, value(words, "generic"), values(words, "throws"));
    }

    private static Object constant(String descriptor, String text) {
        return switch (descriptor) {
            case "Ljava/lang/String;" -> text;
            case "J" -> Long.valueOf(text);
            case "F" -> Float.valueOf(text);
            case "D" -> Double.valueOf(text);
            default -> Integer.valueOf(text);
        };
    }

    private static @Nullable String value(List<String> words, String key) {
        return words.stream()
                .filter(word -> word.startsWith(key + "="))
                .map(word -> word.substring(key.length() + 1))
                .findAny()
                .orElse(null);
    }

    private static String[] values(List<String> words, String key) {
        String value = value(words, key);
        return value == null ? new String[0] : value.split(",");
    }

    private void write() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Bundle-SymbolicName", "io.sluice");
        manifest.getMainAttributes().putValue("Export-Package", String.join(",", exports.keySet()));
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(path), manifest)) {
            for (ClassNode stub : classes.values()) {
                ClassWriter writer = new ClassWriter(0);
                stub.accept(writer);
                out.putNextEntry(new JarEntry(stub.name + ".class"));
                out.write(writer.toByteArray());
            }
        }
    }
}
