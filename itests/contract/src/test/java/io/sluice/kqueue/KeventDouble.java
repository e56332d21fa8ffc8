package io.sluice.kqueue;

import static io.sluice.kqueue.Host.MEMORY;

import io.sluice.internal.Slots;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Kqueues;
import java.util.Locale;

/**
 * Plays {@code kqueue} and {@code kevent} on Linux, from their manual pages and the two kernels' known ways. It reads and
 * writes the real structures and watches real descriptors. Error numbers are Linux's, as are all other calls.
 */
final class KeventDouble implements Kqueues {
    private static final Slots<DoubleQueue> QUEUES = new Slots<>();
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long MACOSX_MAX_SECONDS = 100_000_000;

    private final Flavor flavor;
    private final Abi abi;

    KeventDouble(Flavor flavor) {
        this.flavor = flavor;
        this.abi = Abi.find(flavor.name().toLowerCase(Locale.ROOT), "aarch64").orElseThrow();
    }

    static DoubleQueue find(int fd) {
        synchronized (QUEUES) {
            return fd < 0 ? null : QUEUES.get(fd);
        }
    }

    @Override
    public Abi abi() {
        return abi;
    }

    @Override
    public int open() {
        DoubleQueue queue = new DoubleQueue(flavor);
        int fd = queue.open();
        if (fd >= 0) {
            synchronized (QUEUES) {
                QUEUES.set(fd, queue);
            }
        }
        return fd;
    }

    @Override
    public int call(int fd, long changes, int changeCount, long events, int eventRoom, long timeout) {
        DoubleQueue queue = find(fd);
        if (queue == null) {
            return -Abi.constant("EBADF");
        }
        long seconds = timeout == 0 ? 0 : MEMORY.getLong(timeout);
        long nanos = timeout == 0 ? 0 : MEMORY.getLong(timeout + Long.BYTES);
        if (seconds < 0
                || nanos < 0
                || nanos >= NANOS_PER_SECOND
                || (flavor == Flavor.MACOSX && seconds > MACOSX_MAX_SECONDS)) {
            return -Abi.constant("EINVAL");
        }
        int replies = 0;
        for (int i = 0; i < changeCount; i++) {
            long change = changes + (long) i * flavor.keventBytes;
            int code = queue.apply(change);
            if (code != 0 || (MEMORY.getShort(change + Flavor.FLAGS) & Flavor.EV_RECEIPT) != 0) {
                if (replies == eventRoom) {
                    return -code;
                }
                reply(change, code, events + (long) replies++ * flavor.keventBytes);
            }
        }
        if (replies > 0 || eventRoom == 0) {
            return replies;
        }
        return queue.collect(events, eventRoom, timeout == 0 ? -1 : seconds * NANOS_PER_SECOND + nanos);
    }

    @Override
    public void close(int fd) {
        DoubleQueue queue = find(fd);
        synchronized (QUEUES) {
            QUEUES.set(fd, null);
        }
        queue.close();
    }

    /** macOS adds {@code EV_ERROR} to the change's flags, and FreeBSD puts it in their place. */
    private void reply(long change, int code, long event) {
        for (int offset = 0; offset < flavor.keventBytes; offset += Long.BYTES) {
            MEMORY.setLong(event + offset, MEMORY.getLong(change + offset));
        }
        int kept = flavor == Flavor.MACOSX ? MEMORY.getShort(change + Flavor.FLAGS) : 0;
        MEMORY.setShort(event + Flavor.FLAGS, (short) (kept | Flavor.EV_ERROR));
        MEMORY.setLong(event + Flavor.DATA, code);
    }
}
