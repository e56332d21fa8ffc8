package io.sluice.posix;

import static io.sluice.posix.sys.NativeAccess.result;

import io.sluice.api.ReactorException;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.HotCalls;
import io.sluice.posix.sys.Libc;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import io.sluice.spi.Operation;

/** Makes the one system call that an operation stands for, in a form that never blocks. For one driver. */
final class NonBlockingCalls {
    private static final int RECEIVE_FLAGS = Abi.constant("MSG_DONTWAIT");
    private static final int SEND_FLAGS = RECEIVE_FLAGS | Abi.constant("MSG_NOSIGNAL");

    private final HotCalls system = new HotCalls();
    private final Message message = new Message();

    /** Returns true if the operation has ended, and false if it must wait for readiness. */
    boolean attempt(Operation operation, int fd, boolean socket) {
        int prepared = ResultMapping.prepare(operation);
        if (prepared < 0) {
            return ResultMapping.report(operation, prepared);
        }
        return switch (operation.kind()) {
            case READ -> socket ? read(operation, fd, true) : readDescriptor(operation, fd);
            case WRITE ->
                SharedTransfers.isWrite(operation)
                        ? ResultMapping.report(operation, SharedTransfers.write(operation))
                        : write(operation, fd, socket);
            case ACCEPT -> ResultMapping.report(operation, Descriptors.accept(fd));
            default -> attemptMessage(operation, fd, socket);
        };
    }

    /** Another reader of a shared descriptor can take the input between the probe and the read. */
    private boolean readDescriptor(Operation operation, int fd) {
        PosixHandle handle = (PosixHandle) operation.target().handle();
        int own = handle.isShared() ? SharedTransfers.reopen(handle) : -1;
        if (own < 0) {
            return read(operation, fd, false);
        }
        try {
            return read(operation, own, false);
        } finally {
            Descriptors.close(own);
        }
    }

    private boolean read(Operation operation, int fd, boolean socket) {
        DirectBufferPool pool = operation.pool();
        if (pool != null) {
            return readPooled(operation, fd, socket, pool);
        }
        return operation.bufferCount() == 1
                ? ResultMapping.report(
                        operation, read(fd, socket, NativeBlock.addressOf(operation, 0), operation.length(0)))
                : attemptMessage(operation, fd, socket);
    }

    private boolean readPooled(Operation operation, int fd, boolean socket, DirectBufferPool pool) {
        DirectBuffer buffer;
        try {
            buffer = pool.take();
        } catch (ReactorException refusal) {
            return ResultMapping.reportEmptyPool(operation, refusal);
        }
        long result = read(fd, socket, NativeBlock.addressOf(buffer), operation.pooledLength());
        return ResultMapping.reportPooled(operation, result, buffer);
    }

    private long read(int fd, boolean socket, long address, int count) {
        return socket ? system.recv(fd, address, count, RECEIVE_FLAGS) : system.read(fd, address, count);
    }

    private boolean write(Operation operation, int fd, boolean socket) {
        if (operation.bufferCount() != 1) {
            return attemptMessage(operation, fd, socket);
        }
        long address = NativeBlock.addressOf(operation, 0);
        int count = operation.length(0);
        return ResultMapping.report(
                operation, socket ? system.send(fd, address, count, SEND_FLAGS) : system.write(fd, address, count));
    }

    private boolean attemptMessage(Operation operation, int fd, boolean socket) {
        try {
            message.describe(operation);
        } catch (ReactorException refusal) {
            operation.refuse(refusal);
            return true;
        }
        return switch (operation.kind()) {
            case RECEIVE -> ResultMapping.reportReceive(operation, receive(fd), message);
            case SEND -> ResultMapping.report(operation, send(fd));
            case CONNECT ->
                ResultMapping.report(operation, result(Libc.connect(fd, message.name(), message.nameLength())));
            case READ ->
                ResultMapping.report(
                        operation, socket ? receive(fd) : system.readv(fd, message.vectors(), operation.bufferCount()));
            case WRITE ->
                ResultMapping.report(
                        operation, socket ? send(fd) : system.writev(fd, message.vectors(), operation.bufferCount()));
            default -> throw new AssertionError(operation.kind());
        };
    }

    private long receive(int fd) {
        return system.recvmsg(fd, message.header(), RECEIVE_FLAGS);
    }

    private long send(int fd) {
        return system.sendmsg(fd, message.header(), SEND_FLAGS);
    }
}
