package io.sluice.posix.handle;

import io.sluice.api.Interest;
import io.sluice.api.ReactorException;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.HotCalls;
import io.sluice.posix.sys.Libc;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.posix.sys.PollArray;
import io.sluice.posix.sys.Variadic;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Splicer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Calls {@code splice} through a pipe that is borrowed for one move. So there are no more pipes than threads that move
 * bytes at once, and they close with the last splicer.
 */
final class LinuxSplicer implements Splicer {
    private static final int SPLICE = Abi.constant("SYS_splice");
    private static final int NON_BLOCKING = Abi.constant("SPLICE_F_NONBLOCK");
    private static final int SOURCE = 0;
    private static final int SINK = 1;
    private static final byte[] PACED = "bbr".getBytes(StandardCharsets.US_ASCII);

    /** A pipe has a slot for each page of this, and each piece of a packet takes one. */
    private static final int PIPE_BYTES = 256 << 10;

    /** Its monitor also guards the count. */
    private static final ArrayDeque<Pipe> IDLE = new ArrayDeque<>();

    private static int splicers;

    private @Nullable NativeHandle resetSide;

    private LinuxSplicer() {}

    /**
     * Returns null for a sink that its user has made to block, and for one under BBR. That sets a timer for each packet
     * that comes early, which outweighs the copy.
     */
    static @Nullable Splicer open(int sink) {
        byte[] control = new byte[PACED.length];
        Libc.getsockopt(
                sink, Abi.constant("IPPROTO_TCP"), Abi.constant("TCP_CONGESTION"), control, new int[] {control.length});
        if (Arrays.equals(control, PACED) || !Descriptors.hasFlag(sink, "O_NONBLOCK")) {
            return null;
        }
        Splicer splicer = new LinuxSplicer();
        synchronized (IDLE) {
            splicers++;
        }
        return splicer;
    }

    @Override
    public int move(NativeHandle source, NativeHandle sink, DirectBuffer rest) {
        resetSide = null;
        Pipe pipe = borrow();
        if (pipe == null) {
            return 0;
        }
        boolean empty = false;
        try {
            int taken = move(pipe, (PosixHandle) source, (PosixHandle) sink, rest);
            empty = true;
            return taken;
        } finally {
            giveBack(pipe, empty);
        }
    }

    @Override
    public @Nullable NativeHandle resetSide() {
        return resetSide;
    }

    @Override
    public void close() {
        release();
    }

    /**
     * The system reports a connection's error once, so a side that has failed already is left to a read or a write. A
     * splice that has sent some bytes drops the error that stopped it. A sink that fails meanwhile therefore counts as
     * reset, unless its peer had ended its output in good order.
     */
    private int move(Pipe pipe, PosixHandle source, PosixHandle sink, DirectBuffer rest) {
        PollArray sides = pipe.sides;
        sides.set(SOURCE, source.fd(), Interest.READ);
        sides.setForEndOfInput(SINK, sink.fd());
        int counted = sides.pollMillis(2, 0);
        if (counted <= 0
                || !sides.ready(SOURCE).equals(Interest.READ)
                || !sides.ready(SINK).isEmpty()) {
            return 0;
        }
        int taken = (int) pipe.splice(source.fd(), pipe.input(), rest.capacity());
        if (taken <= 0) {
            // It finds no bytes at an urgent mark, and then takes an error that has come since the poll.
            resetSide = taken < 0 && taken != -Errno.EAGAIN && source.hasHungUp() ? source : null;
            return 0;
        }
        int left = (int) (taken - Math.max(0, pipe.splice(pipe.output(), sink.fd(), taken)));
        if (left > 0) {
            long read = pipe.system.read(pipe.output(), NativeBlock.addressOf(rest), left);
            if (read != left) {
                throw new IllegalStateException("a pipe that holds " + left + " bytes answered a read with " + read);
            }
            rest.produce(left);
            boolean endedInOrder = counted == 2;
            resetSide = !endedInOrder && sink.hasHungUp() ? sink : null;
        }
        return taken;
    }

    /** Returns null while descriptors or direct memory are short. */
    private static @Nullable Pipe borrow() {
        synchronized (IDLE) {
            if (!IDLE.isEmpty()) {
                return IDLE.pop();
            }
        }
        int[] ends = new int[2];
        if (Descriptors.pipe(ends) < 0) {
            return null;
        }
        // A pipe that may not grow still works, in smaller steps.
        Variadic.fcntl(ends[1], Abi.constant("F_SETPIPE_SZ"), PIPE_BYTES);
        try {
            return new Pipe(ends[0], ends[1], new HotCalls(), new PollArray(2));
        } catch (ReactorException noMemory) {
            Arrays.stream(ends).forEach(Descriptors::close);
            return null;
        }
    }

    private static void giveBack(Pipe pipe, boolean empty) {
        if (!empty) {
            pipe.close();
            return;
        }
        synchronized (IDLE) {
            IDLE.push(pipe);
        }
    }

    private static void release() {
        synchronized (IDLE) {
            if (--splicers == 0) {
                IDLE.forEach(Pipe::close);
                IDLE.clear();
            }
        }
    }

    private record Pipe(int output, int input, HotCalls system, PollArray sides) {
        long splice(int from, int to, long count) {
            return system.call(SPLICE, from, 0, to, 0, count, NON_BLOCKING);
        }

        void close() {
            Descriptors.close(output);
            Descriptors.close(input);
        }
    }
}
