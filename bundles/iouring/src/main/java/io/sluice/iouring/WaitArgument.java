package io.sluice.iouring;

import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.NativeBlock;

/** A {@code struct io_uring_getevents_arg} and, behind it, the timeout that it points to. */
final class WaitArgument {
    static final int SIZE = Abi.constant("sizeof(struct io_uring_getevents_arg)");

    private final NativeBlock block = new NativeBlock(SIZE + Abi.constant("sizeof(struct timespec)"));

    WaitArgument() {
        block.bytes().putLong(Abi.constant("offsetof(struct io_uring_getevents_arg, ts)"), block.address() + SIZE);
    }

    /** Sets the timeout and returns the structure's address. */
    long lasting(long nanos) {
        block.putTimespec(SIZE, nanos);
        return block.address();
    }
}
