package io.sluice.posix.handle;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * The close of a terminal that may have output left, which gets the same time on every system. Linux's own close waits
 * that long. FreeBSD's gives up after a second without progress. macOS's drops the output if the terminal does not block;
 * if it does block, a serial port's ends flow control and then waits without limit. So on those two the wait comes first.
 *
 * @param patience how long the output may take
 */
record TerminalClose(Kernel kernel, Duration patience) {
    private static final long PAUSE_MILLIS = 10;
    private static final long FLUSH_MILLIS = 1000;

    /** The calls on a terminal. It is an interface so that tests can play macOS and FreeBSD. */
    interface Kernel {
        /** Tells whether a close waits for the output, with a bound and whether or not the terminal blocks. */
        boolean drainsInClose();

        /** Returns {@code TIOCOUTQ}, or the negated error. It leaves out what a port's driver has taken. */
        int unsent(int fd);

        boolean isPtyMaster(int fd);

        /** Waits until the driver too has sent everything, or until a flush. */
        void drain(int fd);

        void flush(int fd);

        void close(int fd);
    }

    /** Returns how many bytes a close would wait for, or a negative number if this cannot have any. */
    int unsent(int fd) {
        int count = kernel.unsent(fd);
        // On BSD a master side counts what the slave side has written, and its close is the hang-up.
        return count >= 0 && !kernel.drainsInClose() && kernel.isPtyMaster(fd) ? -1 : count;
    }

    /** Closes once the output is sent or out of time. An interrupt ends the time. */
    void afterOutput(int fd, boolean serial) {
        try {
            if (!kernel.drainsInClose()) {
                if (serial) {
                    drainPort(fd);
                } else {
                    awaitEmptyQueue(fd);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            kernel.close(fd);
        }
    }

    /** Only root can give the drain a limit, so another thread makes the call and this one ends it. */
    private void drainPort(int fd) throws InterruptedException {
        Thread drain = new Thread(null, () -> kernel.drain(fd), "sluice-serial-drain", 0, false);
        drain.setDaemon(true);
        drain.start();
        try {
            drain.join(patience.toMillis());
        } finally {
            if (drain.isAlive()) {
                kernel.flush(fd);
                drain.join(FLUSH_MILLIS);
            }
        }
    }

    /** Others may have this terminal open, so their output is not flushed. */
    private void awaitEmptyQueue(int fd) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (kernel.unsent(fd) > 0 && System.nanoTime() - deadline < 0) {
            TimeUnit.MILLISECONDS.sleep(PAUSE_MILLIS);
        }
    }
}
