package io.sluice.iocp;

import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.spi.DirectBufferPool;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import io.sluice.spi.Operation;
import io.sluice.spi.Target;
import io.sluice.win32.HandleCalls;
import io.sluice.win32.Kernel;
import io.sluice.win32.Port;
import io.sluice.win32.Request;
import io.sluice.win32.SocketCalls;
import io.sluice.win32.WinHandle;

/** Chooses and starts the Windows call for each operation. The {@link Port} sees it to its end. */
final class IocpDriver implements Driver {
    private final Kernel kernel;
    private final SocketCalls sockets = new SocketCalls();
    private final Port port;
    private final HandleCalls handles;

    IocpDriver(DriverHost host, Kernel kernel) {
        this.kernel = kernel;
        port = host.keeper() instanceof Port inherited ? inherited : new Port(host, kernel);
        handles = new HandleCalls(kernel, port);
        port.resumeWith(operation -> start(operation, false));
    }

    @Override
    public void attach(Target target) {
        port.attach(target);
    }

    @Override
    public void watch(Target target) {
        port.watch(target);
    }

    @Override
    public void detach(Target target) {
        port.detach(target);
    }

    @Override
    public void submit(Operation operation) {
        // A read of no bytes waits for some without taking them, but only on a pipe or a connection.
        OwnedHandle.Type type = operation.target().handle().type();
        start(
                operation,
                operation.pool() != null && (type == OwnedHandle.Type.STREAM_SOCKET || type == OwnedHandle.Type.PIPE));
    }

    @Override
    public void cancel(Operation operation) {
        port.cancel(operation);
    }

    @Override
    public void poll(int maxEvents) {
        port.poll(maxEvents);
    }

    @Override
    public void await(long deadlineNanos, int maxEvents) {
        port.await(deadlineNanos, maxEvents);
    }

    @Override
    public void wake() {
        port.wake();
    }

    @Override
    public Driver handOver() {
        return port.handOver();
    }

    @Override
    public void close() {
        port.close();
    }

    private void start(Operation operation, boolean probe) {
        OwnedHandle.Type type = operation.target().handle().type();
        OperationKind kind = operation.kind();
        if (kind == OperationKind.WAIT) {
            port.park(operation);
        } else if (kind == OperationKind.SEND || (kind == OperationKind.WRITE && type.isSocket())) {
            send(operation);
        } else if (kind == OperationKind.SIGNAL && type == OwnedHandle.Type.WAITABLE) {
            port.awaitSignal(operation);
        } else if (kind == OperationKind.CONNECT && type == OwnedHandle.Type.DATAGRAM_SOCKET) {
            operation.markNonBlockingCall();
            port.ended(operation, -sockets.associate(operation));
        } else {
            startOverlapped(operation, probe);
        }
    }

    /**
     * A send never waits inside Windows. A cancelled one that did would not say how much of it went out, and the
     * connection would be of no further use.
     */
    private void send(Operation operation) {
        operation.markNonBlockingCall();
        long result = sockets.send(operation);
        if (result == SocketCalls.NO_ROOM) {
            port.park(operation);
        } else {
            port.ended(operation, result);
        }
    }

    private void startOverlapped(Operation operation, boolean probe) {
        Request request = port.begin(operation);
        int error;
        try {
            DirectBufferPool pool = operation.pool();
            if (probe) {
                request.markProbe();
            } else if (pool != null) {
                request.takeFrom(pool);
            }
            error = call(operation, request);
        } catch (RuntimeException e) {
            port.release(request);
            throw e;
        }
        port.started(request, operation, error);
    }

    private int call(Operation operation, Request request) {
        WinHandle handle = WinHandle.of(operation);
        return switch (operation.kind()) {
            case READ, RECEIVE ->
                handle.type().isSocket() ? sockets.receive(operation, request) : handles.read(operation, request);
            case WRITE -> handles.write(operation, request);
            case READ_AT, WRITE_AT -> transferAt(operation, request);
            case ACCEPT -> sockets.accept(operation, request);
            case CONNECT -> sockets.connect(operation, request);
            case SIGNAL -> kernel.awaitClient(handle.raw(), request.overlapped());
            case WAIT, SEND, SYNC, TASK, COPY ->
                throw new IllegalArgumentException(operation.kind() + " is not overlapped");
        };
    }

    private int transferAt(Operation operation, Request request) {
        int error = WinHandle.of(operation).checkAlignment(operation);
        if (error != 0) {
            return error;
        }
        return operation.kind() == OperationKind.READ_AT
                ? handles.read(operation, request)
                : handles.write(operation, request);
    }
}
