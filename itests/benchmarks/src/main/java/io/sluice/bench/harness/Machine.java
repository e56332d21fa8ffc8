package io.sluice.bench.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The cores that this process may use, and where the project is. */
public final class Machine {
    /** Read once, since pinning the conductor changes the answer. */
    private static final List<String> CORES = allowedCores();

    private Machine() {}

    /** Returns the root of the source tree. */
    public static Path root() {
        return Path.of(System.getProperty("sluice.root", ".")).toAbsolutePath().normalize();
    }

    /** Returns the folder of the built distribution. */
    public static Path distribution() {
        return root().resolve("features/felix/target/sluice");
    }

    /** Returns the folder for results and temporary files. Unlike {@code /tmp} it is on a disk, as direct I/O needs. */
    public static Path scratch() {
        return root().resolve("itests/benchmarks/target");
    }

    /** Confines this process, and so every {@link Load}, to the last core. */
    public static void pinConductor() throws IOException, InterruptedException {
        if (CORES.size() < 2) {
            throw new IOException("measuring needs two cores; only --quick runs on one");
        }
        String pid = Long.toString(ProcessHandle.current().pid());
        Process taskset = new ProcessBuilder("taskset", "-a", "-c", "-p", CORES.get(CORES.size() - 1), pid)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        if (taskset.waitFor() != 0) {
            throw new IOException("taskset could not pin this process");
        }
    }

    /** Returns the command prefix that confines a host to its row's cores. A server never gets the client's core. */
    static List<String> pinHost(Row row) {
        int free = row.hasClient() ? CORES.size() - 1 : CORES.size();
        return List.of("taskset", "-c", String.join(",", CORES.subList(0, Math.min(row.cores(), free))));
    }

    /** Describes the hardware and software in one sentence. */
    public static String describe() {
        return "%s, %d cores, Linux %s with %s as its congestion control, Java %s."
                .formatted(
                        field("/proc/cpuinfo", "model name").orElse(System.getProperty("os.arch")),
                        CORES.size(),
                        System.getProperty("os.version").replaceAll("-.*", ""),
                        field("/proc/sys/net/ipv4/tcp_congestion_control", "").orElseThrow(),
                        System.getProperty("java.version"));
    }

    private static List<String> allowedCores() {
        return Pattern.compile(",")
                .splitAsStream(field("/proc/self/status", "Cpus_allowed_list").orElseThrow())
                .flatMapToInt(range -> IntStream.rangeClosed(
                        Integer.parseInt(range.replaceAll("-.*", "")), Integer.parseInt(range.replaceAll(".*-", ""))))
                .mapToObj(Integer::toString)
                .toList();
    }

    private static Optional<String> field(String file, String name) {
        try (Stream<String> lines = Files.lines(Path.of(file))) {
            return lines.filter(line -> line.startsWith(name))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst();
        } catch (IOException e) {
            throw new UncheckedIOException("the benchmarks need Linux", e);
        }
    }
}
