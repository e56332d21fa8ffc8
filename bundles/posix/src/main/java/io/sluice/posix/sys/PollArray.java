package io.sluice.posix.sys;

import static io.sluice.posix.sys.NativeAccess.result;

import io.sluice.api.Interest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;

/** An array of {@code struct pollfd} that grows as entries are set, and the call that takes it. For one thread. */
public final class PollArray {

    /** The timeout of a wait that has none. */
    public static final long FOREVER = -1;

    private static final int SIZE = Abi.constant("sizeof(struct pollfd)");
    private static final int FD = Abi.constant("offsetof(struct pollfd, fd)");
    private static final int EVENTS = Abi.constant("offsetof(struct pollfd, events)");
    private static final int REVENTS = Abi.constant("offsetof(struct pollfd, revents)");
    private static final int POLLNVAL = Abi.constant("POLLNVAL");
    private static final boolean HAS_PPOLL = Abi.current().hasFunction("ppoll");

    /** Linux does not count the time for which a process was stopped against {@code ppoll}'s timeout. */
    private static final long LONGEST_PRECISE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final NativeBlock timeout = new NativeBlock(Abi.constant("sizeof(struct timespec)"));
    private final HotCalls system = new HotCalls();
    private NativeBlock entries;

    /** Creates an array with no entry set, and with room for this many before it has to grow. */
    public PollArray(int room) {
        entries = new NativeBlock(room * SIZE);
    }

    /** Asks the kernel which of {@code interest} holds for one descriptor now. Safe from any thread. */
    public static Interest probe(int fd, Interest interest) {
        return ReadinessBits.POLL.decode(pollOne(fd, interest, 0));
    }

    /** Waits for one descriptor, and tells whether {@code poll} had anything to say of it. Safe from any thread. */
    public static boolean await(int fd, Interest interest, int timeoutMillis) {
        return pollOne(fd, interest, timeoutMillis) != 0;
    }

    /** Tells whether {@code poll} takes a descriptor at all. Safe from any thread. */
    public static boolean accepts(int fd) {
        return (pollOne(fd, Interest.READ, 0) & POLLNVAL) == 0;
    }

    /** Sets an entry. One without interest gets a negative descriptor, which hides even errors and hang-ups. */
    public void set(int index, int fd, Interest interest) {
        int capacity = entries.bytes().capacity();
        if (index * SIZE >= capacity) {
            NativeBlock larger = new NativeBlock(Integer.highestOneBit(index) * 2 * SIZE);
            larger.bytes().put(0, entries.bytes(), 0, capacity);
            entries = larger;
        }
        put(entries.bytes(), index * SIZE, fd, interest);
    }

    /** Sets an entry that Linux counts once the peer has ended its output, and that is {@link #ready} only with trouble. */
    public void setForEndOfInput(int index, int fd) {
        set(index, fd, Interest.READ);
        entries.bytes().putShort(index * SIZE + EVENTS, (short) Abi.constant("POLLRDHUP"));
    }

    /** Overwrites one entry with another. */
    public void copy(int from, int to) {
        entries.bytes().put(to * SIZE, entries.bytes(), from * SIZE, SIZE);
    }

    /** Returns what the last {@link #poll} found for an entry. */
    public Interest ready(int index) {
        int mask = entries.bytes().getShort(index * SIZE + REVENTS);
        return mask == 0 ? Interest.NONE : ReadinessBits.POLL.decode(mask);
    }

    /**
     * Waits for the first {@code count} entries. Without {@code ppoll} the timeout is rounded up to milliseconds. With
     * it, a long wait ends just before its timeout, and the caller's next one is precise.
     */
    public int poll(int count, long timeoutNanos) {
        if (timeoutNanos > LONGEST_PRECISE_NANOS && HAS_PPOLL) {
            return pollMillis(count, TimeUnit.NANOSECONDS.toMillis(timeoutNanos));
        }
        if (timeoutNanos > 0 && HAS_PPOLL) {
            timeout.putTimespec(0, timeoutNanos);
            return result(Libc.Extended.ppoll(entries.address(), count, timeout.address(), 0));
        }
        return pollMillis(
                count, timeoutNanos <= 0 ? timeoutNanos : TimeUnit.NANOSECONDS.toMillis(timeoutNanos - 1) + 1);
    }

    /** Waits for the first {@code count} entries, with a timeout in milliseconds or a negative one for none. */
    public int pollMillis(int count, long millis) {
        return system.poll(entries.address(), count, (int) Math.min(millis, Integer.MAX_VALUE));
    }

    private static int pollOne(int fd, Interest interest, int timeoutMillis) {
        byte[] entry = new byte[SIZE];
        ByteBuffer fields = ByteBuffer.wrap(entry).order(ByteOrder.nativeOrder());
        put(fields, 0, fd, interest);
        int result;
        do {
            result = result(Libc.poll(entry, 1, timeoutMillis));
        } while (result == -Errno.EINTR || result == -Errno.EAGAIN);
        return fields.getShort(REVENTS);
    }

    private static void put(ByteBuffer memory, int offset, int fd, Interest interest) {
        memory.putInt(offset + FD, interest.isEmpty() ? -1 : fd)
                .putShort(offset + EVENTS, (short) ReadinessBits.POLL.encode(interest));
    }
}
