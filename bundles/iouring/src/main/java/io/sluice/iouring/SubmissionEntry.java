package io.sluice.iouring;

import io.sluice.posix.sys.Abi;
import java.nio.ByteBuffer;

/** A cursor over the array of {@code struct io_uring_sqe}. */
final class SubmissionEntry {
    static final int SIZE = Abi.constant("sizeof(struct io_uring_sqe)");

    private static final int OPCODE = offset("opcode");
    private static final int FLAGS = offset("flags");
    private static final int PRIORITY = offset("ioprio");
    private static final int FD = offset("fd");
    private static final int OFFSET = offset("off");
    private static final int ADDRESS = offset("addr");
    private static final int LENGTH = offset("len");
    private static final int OPERATION_FLAGS = offset("rw_flags");
    private static final int KEY = offset("user_data");
    private static final int GROUP = offset("buf_group");
    private static final int BUFFER_SELECT = Abi.constant("IOSQE_BUFFER_SELECT");
    private static final int SKIP_SUCCESS = Abi.constant("IOSQE_CQE_SKIP_SUCCESS");
    private static final int POLL_FIRST = Abi.constant("IORING_RECVSEND_POLL_FIRST");

    private final ByteBuffer array;
    private int start;

    SubmissionEntry(ByteBuffer array) {
        this.array = array;
    }

    /** Moves to an entry and clears all of it but the key, which its completions will carry. */
    SubmissionEntry reset(int index, long key) {
        start = index * SIZE;
        for (int word = 0; word < SIZE; word += Long.BYTES) {
            array.putLong(start + word, 0);
        }
        array.putLong(start + KEY, key);
        return this;
    }

    SubmissionEntry call(int opcode, int fd) {
        array.put(start + OPCODE, (byte) opcode).putInt(start + FD, fd);
        return this;
    }

    SubmissionEntry memory(long address, int length) {
        array.putLong(start + ADDRESS, address);
        return length(length);
    }

    SubmissionEntry length(int length) {
        array.putInt(start + LENGTH, length);
        return this;
    }

    SubmissionEntry position(long position) {
        array.putLong(start + OFFSET, position);
        return this;
    }

    /** Sets the flags whose meaning depends on the opcode. */
    SubmissionEntry flags(int flags) {
        array.putInt(start + OPERATION_FLAGS, flags);
        return this;
    }

    /** Has a receive wait for input before it first tries. */
    SubmissionEntry pollFirst(boolean wanted) {
        array.putShort(start + PRIORITY, (short) (wanted ? POLL_FIRST : 0));
        return this;
    }

    /** Has the kernel pick the buffer from a {@link BufferRing}. */
    SubmissionEntry bufferFrom(int group) {
        array.put(start + FLAGS, (byte) BUFFER_SELECT).putShort(start + GROUP, (short) group);
        return this;
    }

    /** Asks for a completion only on failure. */
    SubmissionEntry silent() {
        array.put(start + FLAGS, (byte) SKIP_SUCCESS);
        return this;
    }

    private static int offset(String member) {
        return Abi.constant("offsetof(struct io_uring_sqe, " + member + ")");
    }
}
