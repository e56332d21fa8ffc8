package io.sluice.posix.handle;

import io.sluice.platform.SerialLines.Busy;
import io.sluice.posix.sys.FileStatus;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * The terminals that the pool has yet to close. While a close waits for output, the kernel holds up every open of that
 * device, whether or not the open may block. So an open waits here first, where the wait has a bound.
 */
final class ClosingTerminals {
    /** Linux gives up on unsent output after 30 seconds. */
    private static final Duration LONGEST = Duration.ofSeconds(35);

    /** With nothing unsent, some drivers still sleep for up to two seconds. */
    private static final Duration EMPTY = Duration.ofSeconds(3);

    private static final Duration BRIEF = Duration.ofMillis(100);
    private static final Set<Close> PENDING = ConcurrentHashMap.newKeySet();

    private ClosingTerminals() {}

    /**
     * Has the pool run the close of a descriptor. If the pool refuses, the descriptor stays open. {@code unlock} runs first,
     * once an open can find the close.
     */
    static void close(int fd, boolean sending, Executor pool, Runnable unlock, Runnable closing) {
        Close close = new Close(fd, sending, closing);
        PENDING.add(close);
        unlock.run();
        try {
            pool.execute(close);
        } catch (RuntimeException e) {
            PENDING.remove(close);
            throw e;
        }
    }

    /** Returns once the device can be opened without waiting, or throws {@link Busy}. */
    static void await(String name, boolean patient) throws IOException {
        for (Close close : pendingOn(name)) {
            boolean ended = close.endsWithin(patient ? LONGEST : BRIEF)
                    || (close.begun && !close.sending && close.endsWithin(EMPTY));
            // A close that a busy pool has not begun is no longer the last one once the device is open again.
            if (!ended && (close.sending || close.begun)) {
                throw new Busy();
            }
        }
    }

    private static List<Close> pendingOn(String name) {
        if (PENDING.isEmpty()) {
            return List.of();
        }
        try {
            int device = ((Number) Files.getAttribute(Path.of(name), "unix:rdev")).intValue();
            return PENDING.stream().filter(close -> close.device == device).toList();
        } catch (IOException | InvalidPathException reportedByTheOpen) {
            return List.of();
        }
    }

    private static final class Close implements Runnable {
        final int device;
        final boolean sending;
        volatile boolean begun;
        private final Runnable closing;
        private final long since = System.nanoTime();
        private final CountDownLatch ended = new CountDownLatch(1);

        Close(int fd, boolean sending, Runnable closing) {
            this.closing = closing;
            this.sending = sending;
            this.device = FileStatus.of(fd).device();
        }

        @Override
        public void run() {
            begun = true;
            try {
                closing.run();
            } finally {
                PENDING.remove(this);
                ended.countDown();
            }
        }

        /** The bound runs from the close, so that a caller who tries again does not wait again. */
        boolean endsWithin(Duration bound) throws InterruptedIOException {
            try {
                return ended.await(since + bound.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("the port is still being closed");
            }
        }
    }
}
