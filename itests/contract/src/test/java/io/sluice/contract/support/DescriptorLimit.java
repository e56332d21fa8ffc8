package io.sluice.contract.support;

import static io.sluice.contract.support.Libc.C;
import static io.sluice.contract.support.Libc.checked;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Runs this process out of descriptors for a while, on Linux. */
public final class DescriptorLimit {
    /** They hold the lowest numbers, so this limit leaves none free. */
    public static final int STANDARD_STREAMS = 3;

    private DescriptorLimit() {}

    /** A class in a folder, unlike one in a jar, takes a descriptor to load. */
    public static void loadClassesFromFolders() throws IOException, ClassNotFoundException {
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path root = Path.of(entry);
            if (Files.isDirectory(root.resolve("io/sluice"))) {
                try (Stream<Path> files = Files.walk(root.resolve("io/sluice"))) {
                    for (Path file : files.filter(each -> each.toString().endsWith(".class"))
                            .toList()) {
                        load(root.relativize(file).toString().replace('/', '.').replaceAll("\\.class$", ""));
                    }
                }
            }
        }
    }

    private static void load(String name) throws ClassNotFoundException {
        try {
            Class.forName(name, false, DescriptorLimit.class.getClassLoader());
        } catch (NoClassDefFoundError needsAContainer) {
            assertThat(needsAContainer).hasMessageContaining("org/");
        }
    }

    /**
     * Calls {@code work} while no descriptor can get a number from {@code limit} up. Counting the free numbers would not
     * do, since the JVM's own threads open files for a moment.
     */
    public static <T> T below(int limit, Callable<T> work) throws Exception {
        long[] limits = new long[2];
        checked(C.getrlimit(Libc.LINUX_RLIMIT_NOFILE, limits));
        checked(C.setrlimit(Libc.LINUX_RLIMIT_NOFILE, new long[] {limit, limits[1]}));
        try {
            return work.call();
        } finally {
            checked(C.setrlimit(Libc.LINUX_RLIMIT_NOFILE, limits));
        }
    }
}
