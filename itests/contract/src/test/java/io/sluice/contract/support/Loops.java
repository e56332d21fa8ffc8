package io.sluice.contract.support;

import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.HandlePair;
import io.sluice.api.OwnedHandle;
import io.sluice.internal.Log;
import io.sluice.loop.EventLoop;
import io.sluice.streams.Openers;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Loops on the backend under test. After each test it stops them, and fails the test for a leak or a logged error. */
public final class Loops implements BeforeEachCallback, AfterEachCallback {
    /** Two connected streams. */
    public record Pair<S>(S near, S far) {}

    private static final int SCALE_PERCENT = Integer.getInteger("sluice.scalePercent", 100);
    private static final int IDLE_WAITS = 20;

    private final LeakCheck leaks = new LeakCheck();
    private final ArrayDeque<AutoCloseable> opened = new ArrayDeque<>();
    private final List<String> errors = new CopyOnWriteArrayList<>();
    private EventLoop loop;

    /** Scales a large count by {@code -Dsluice.scalePercent}, for emulators. */
    public static int scaled(int count) {
        return Math.max(1, (int) ((long) count * SCALE_PERCENT / 100));
    }

    public static InetSocketAddress anyPort() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
        leaks.beforeEach(context);
        Log.redirect((logger, level, message, cause) -> {
            if (level == System.Logger.Level.ERROR) {
                errors.add(message + ": " + cause);
            }
        });
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        try {
            while (!opened.isEmpty()) {
                opened.pop().close();
            }
        } finally {
            Log.redirect(null);
        }
        assertThat(errors).as("errors logged").isEmpty();
        leaks.afterEach(context);
    }

    /** Returns the test's started loop. */
    public EventLoop loop() {
        if (loop == null) {
            loop = driven(256).start();
        }
        return loop;
    }

    /** Opens a loop that the calling thread drives. */
    public EventLoop driven(int capacity) {
        return keep(EventLoop.open(BackendUnderTest.open(capacity)));
    }

    public <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    public Openers openers() {
        return new Openers(BackendUnderTest.handles());
    }

    /** Returns the errors logged so far, which then no longer fail the test. */
    public List<String> takeErrors() {
        List<String> taken = List.copyOf(errors);
        errors.removeAll(taken);
        return taken;
    }

    public Pair<TcpStream> tcp() throws IOException {
        return tcp(loop(), loop());
    }

    public static Pair<TcpStream> tcp(EventLoop near, EventLoop far) throws IOException {
        try (TcpListener listener = TcpListener.open(far, anyPort())) {
            return new Pair<>(join(TcpStream.connect(near, listener.localAddress())), join(listener.accept()));
        }
    }

    /** Returns a pipe whose reading end is the near one. */
    public Pair<PosixDescriptor> pipe() throws IOException {
        HandlePair pipe = openers().pipe();
        return new Pair<>(descriptor(pipe.first()), descriptor(pipe.second()));
    }

    public PosixDescriptor descriptor(OwnedHandle handle) {
        return PosixDescriptor.of(loop(), handle);
    }

    /** Returns once the loop has begun everything that this thread asked for, and has polled since. */
    public static void settle(EventLoop loop) {
        join(loop.sleep(Duration.ofMillis(1)));
    }

    /**
     * Asserts that a loop sleeps. One that spins would poll thousands of times in every period. In the first few, io_uring
     * may still be taking its provided buffers back, with a wait for each.
     */
    public static void assertIdle(EventLoop loop) {
        settle(loop);
        long waits = Long.MAX_VALUE;
        for (int period = 0; period < 5 && waits >= IDLE_WAITS; period++) {
            long before = loop.reactor().counters().nativeWaits();
            join(loop.sleep(Duration.ofMillis(30)));
            waits = loop.reactor().counters().nativeWaits() - before;
        }
        assertThat(waits).as("waits").isLessThan(IDLE_WAITS);
    }

    /** Blocks a loop until the returned future is completed. */
    public static CompletableFuture<Void> stall(EventLoop loop) {
        CompletableFuture<Void> stalled = new CompletableFuture<>();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        loop.execute(() -> {
            stalled.complete(null);
            join(gate);
        });
        join(stalled);
        return gate;
    }
}
