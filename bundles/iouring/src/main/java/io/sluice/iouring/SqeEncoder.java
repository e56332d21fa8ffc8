package io.sluice.iouring;

import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.posix.Message;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Linux;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.spi.Operation;

/**
 * Turns an operation into the submission entry that does it.
 *
 * <p>A send never waits in the kernel: on a half-closed socket that is full, the kernel's own poll would fire without
 * end and then leave the send to block a worker thread. It returns EAGAIN instead, and is polled for.
 */
final class SqeEncoder {
    static final int DONT_WAIT = Abi.constant("MSG_DONTWAIT");

    private static final int SEND_FLAGS = DONT_WAIT | Abi.constant("MSG_NOSIGNAL");
    private static final int DATA_ONLY = Abi.constant("IORING_FSYNC_DATASYNC");
    private static final int ESPIPE = Abi.constant("ESPIPE");
    private static final int LSEEK = Abi.constant("SYS_lseek");
    private static final int SEEK_CUR = Abi.constant("SEEK_CUR");
    private static final long STREAM_POSITION = -1;

    private SqeEncoder() {}

    static boolean needsMessage(Operation operation) {
        return switch (operation.kind()) {
            case READ, WRITE -> operation.bufferCount() > 1;
            case RECEIVE, SEND, CONNECT -> true;
            default -> false;
        };
    }

    /**
     * Returns the negated error of a positional transfer on a device that has no positions, and otherwise 0. The ring
     * would ignore the position and read a terminal, in a call that can block.
     */
    static int checkSeekable(Operation operation) {
        boolean positional = operation.kind() == OperationKind.READ_AT || operation.kind() == OperationKind.WRITE_AT;
        boolean device = positional && operation.target().handle().type() == OwnedHandle.Type.DEVICE;
        return device && Linux.call(LSEEK, fd(operation), 0, SEEK_CUR, 0, 0, 0) == -ESPIPE ? -ESPIPE : 0;
    }

    /** Writes an operation that has at most one buffer and no address. */
    static void plain(SubmissionEntry entry, Operation operation, boolean pollFirst) {
        int fd = fd(operation);
        switch (operation.kind()) {
            case ACCEPT -> entry.call(Opcode.ACCEPT, fd).flags(Descriptors.SOCKET_FLAGS);
            case SYNC -> entry.call(Opcode.FSYNC, fd).flags(operation.position() == 0 ? DATA_ONLY : 0);
            case READ_AT -> entry.call(Opcode.READ, fd).position(operation.position());
            case WRITE_AT -> entry.call(Opcode.WRITE, fd).position(operation.position());
            case READ -> input(entry, operation, Opcode.RECV, Opcode.READ, pollFirst);
            case WRITE -> output(entry, operation, Opcode.SEND, Opcode.WRITE);
            default -> throw new AssertionError(operation.kind());
        }
        if (operation.bufferCount() == 1) {
            entry.memory(NativeBlock.addressOf(operation, 0), operation.length(0));
        }
    }

    /** Writes an operation that {@code message} describes. */
    static void described(SubmissionEntry entry, Operation operation, Message message, boolean pollFirst) {
        switch (operation.kind()) {
            case CONNECT -> {
                // The address's length goes where a file position would.
                entry.call(Opcode.CONNECT, fd(operation))
                        .memory(message.name(), 0)
                        .position(message.nameLength());
                return;
            }
            case READ, RECEIVE -> input(entry, operation, Opcode.RECVMSG, Opcode.READV, pollFirst);
            default -> output(entry, operation, Opcode.SENDMSG, Opcode.WRITEV);
        }
        if (isSocket(operation)) {
            entry.memory(message.header(), 1);
        } else {
            entry.memory(message.vectors(), operation.bufferCount());
        }
    }

    /** Writes a read of input that is known to be there. */
    static void readNow(SubmissionEntry entry, Operation operation, long address, int length) {
        input(entry, operation, Opcode.RECV, Opcode.READ, false);
        entry.memory(address, length).flags(isSocket(operation) ? DONT_WAIT : 0);
    }

    static int fd(Operation operation) {
        return (int) operation.target().handle().raw();
    }

    private static void input(SubmissionEntry entry, Operation operation, int socket, int other, boolean pollFirst) {
        if (isSocket(operation)) {
            entry.call(socket, fd(operation)).pollFirst(pollFirst);
        } else {
            entry.call(other, fd(operation)).position(STREAM_POSITION);
        }
    }

    private static void output(SubmissionEntry entry, Operation operation, int socket, int other) {
        if (isSocket(operation)) {
            entry.call(socket, fd(operation)).flags(SEND_FLAGS);
        } else {
            entry.call(other, fd(operation)).position(STREAM_POSITION);
        }
    }

    private static boolean isSocket(Operation operation) {
        return operation.target().handle().type().isSocket();
    }
}
