package io.sluice.stress;

import io.sluice.itests.support.ShippedJars;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Finds what applications can call, in the bundles themselves, so that nothing new is forgotten. */
final class PublicApi {
    private static final List<String> PACKAGES = List.of("io/sluice/api", "io/sluice/loop", "io/sluice/streams");

    private PublicApi() {}

    /** Returns the public types, but for those that only Windows can open. */
    static List<Class<?>> types() throws IOException, ClassNotFoundException {
        List<Class<?>> types = new ArrayList<>();
        for (Path bundle : ShippedJars.bundles()) {
            try (FileSystem jar = Files.isDirectory(bundle) ? null : FileSystems.newFileSystem(bundle)) {
                for (String name : PACKAGES) {
                    addTypes(name, jar == null ? bundle.resolve(name) : jar.getPath(name), types);
                }
            }
        }
        types.sort(Comparator.comparing(Class::getName));
        return types;
    }

    /**
     * Returns what can be called on a type. Methods that it has from the JDK keep the JDK's rules, and an abstract class
     * is covered by its subclasses.
     */
    static Stream<Executable> calls(Class<?> type) {
        boolean usersImplement = type.isAnnotationPresent(FunctionalInterface.class);
        boolean hasInstances = type.isInterface() ? !usersImplement : !Modifier.isAbstract(type.getModifiers());
        boolean plainValue = type.isRecord() || type.isEnum() || Throwable.class.isAssignableFrom(type);
        // A new future never ends by itself.
        boolean isFuture = CompletableFuture.class.isAssignableFrom(type);
        Stream<Executable> methods = Stream.of(type.getMethods())
                .filter(method -> method.getDeclaringClass().getName().startsWith("io.sluice."))
                .filter(method -> !method.getName().matches("equals|valueOf"))
                .filter(method -> !isFuture || !method.getName().matches("get|newIncompleteFuture"))
                .filter(method -> Modifier.isStatic(method.getModifiers())
                        ? method.getDeclaringClass() == type
                        : hasInstances && (!plainValue || method.getParameterCount() > 0))
                .map(Executable.class::cast);
        return Stream.concat(methods, (plainValue || isFuture) ? Stream.empty() : Stream.of(type.getConstructors()))
                .sorted(Comparator.comparing(Executable::toString));
    }

    private static void addTypes(String name, Path folder, List<Class<?>> types)
            throws IOException, ClassNotFoundException {
        if (!Files.isDirectory(folder)) {
            return;
        }
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                String simple = file.getFileName().toString();
                if (simple.matches("(?!Win)\\w+\\.class")) {
                    Class<?> type = Class.forName(name.replace('/', '.') + "." + simple.replace(".class", ""));
                    if (Modifier.isPublic(type.getModifiers())) {
                        types.add(type);
                    }
                }
            }
        }
    }
}
