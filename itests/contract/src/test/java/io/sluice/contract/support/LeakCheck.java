package io.sluice.contract.support;

import com.sun.management.UnixOperatingSystemMXBean;
import io.sluice.api.BlockingPool;
import io.sluice.api.Reactors;
import io.sluice.internal.Providers;
import io.sluice.spi.PoolProvider;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails a test that leaves a reactor, a thread or a descriptor behind. Descriptors are listed on Linux and counted on
 * other POSIX systems. Windows handles are not counted, because the JVM opens and closes its own all the time.
 */
public final class LeakCheck implements BeforeEachCallback, AfterEachCallback {
    /** Those of the JDK and the test runner. Its fork-join pools run virtual threads, and {@link Process#onExit}. */
    private static final Pattern FOREIGN_THREADS =
            Pattern.compile("(?s)(process reaper|ForkJoinPool|VirtualThread-|junit-|surefire-|Attach).*");

    private static final Pattern FOREIGN_FILES =
            Pattern.compile("(?s)|.*\\.jar|.*/lib/modules|/dev/u?random|/sys/fs/cgroup/.*");

    /** Where Linux lists this process's descriptors. */
    public static final Path DESCRIPTORS = Path.of("/proc/self/fd");

    private static boolean warm;
    private Set<String> before = Set.of();

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        if (!warm) {
            openWhatStaysOpen();
            warm = true;
        }
        before = resources().collect(Collectors.toSet());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        // A failed test may have skipped its own clean-up, and its failure is the one to report.
        if (context.getExecutionException().isEmpty()) {
            Patience.until(() -> leaked().isEmpty(), () -> "leaked " + leaked());
        }
    }

    private List<String> leaked() {
        return resources().filter(resource -> !before.contains(resource)).toList();
    }

    /** Has the JDK, the platform and the shared pool create what they create on first use and keep. */
    private static void openWhatStaysOpen() throws IOException {
        Path file = Files.createTempFile("sluice", null);
        FileChannel.open(file).close();
        Files.delete(file);
        SocketChannel.open().close();
        BackendUnderTest.open(1).close();
        BackendUnderTest.handles().socketPair().close();
        BlockingPool pool =
                Providers.require(PoolProvider.class, "io.sluice.blocking").shared();
        CyclicBarrier allRunning = new CyclicBarrier(pool.status().workers());
        Stream.generate(() -> pool.submit(allRunning::await))
                .limit(allRunning.getParties())
                .toList()
                .forEach(Patience::join);
    }

    private static Stream<String> resources() {
        Stream<String> reactors = Reactors.shared().reactors().stream().map(status -> "reactor " + status.id());
        Stream<String> threads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !FOREIGN_THREADS.matcher(thread.getName()).matches())
                .map(thread -> "thread " + thread.getName() + " " + System.identityHashCode(thread));
        return Stream.of(reactors, threads, descriptors().stream()).flatMap(part -> part);
    }

    /** Describes each open descriptor; on Linux as its number, a space and what it refers to. */
    public static List<String> descriptors() {
        // Wine shows Linux's list too, which takes long to go through.
        String[] numbers =
                OS.WINDOWS.isCurrentOs() ? null : DESCRIPTORS.toFile().list();
        if (numbers == null) {
            long count = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                    ? unix.getOpenFileDescriptorCount()
                    : 0;
            return IntStream.range(0, (int) count)
                    .mapToObj(index -> "descriptor " + index)
                    .toList();
        }
        List<String> open = new ArrayList<>();
        for (String number : numbers) {
            String target = target(number);
            if (!FOREIGN_FILES.matcher(target).matches()) {
                open.add(number + " " + target);
            }
        }
        return open;
    }

    private static String target(String number) {
        try {
            return Files.readSymbolicLink(DESCRIPTORS.resolve(number)).toString();
        } catch (IOException closedSinceListed) {
            return "";
        }
    }
}
