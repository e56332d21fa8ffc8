package io.sluice.win32;

import io.sluice.api.OwnedHandle;
import io.sluice.spi.Operation;

/**
 * Starts reads and writes on handles that are not sockets. Windows gives these one buffer each, so several go through a
 * {@link BounceBuffer}.
 */
public final class HandleCalls {
    private final Kernel kernel;
    private final Port port;

    /** Starts its calls with the requests of {@code port}. */
    public HandleCalls(Kernel kernel, Port port) {
        this.kernel = kernel;
        this.port = port;
    }

    /** Starts a read, at the request's position if the handle has positions. */
    public int read(Operation operation, Request request) {
        WinHandle handle = WinHandle.of(operation);
        if (request.bufferCount(operation) == 1) {
            return kernel.read(
                    handle.raw(),
                    request.bufferAddress(operation, 0),
                    request.bufferLength(operation, 0),
                    request.address);
        }
        int length = bouncedBytes(operation, handle);
        return kernel.read(handle.raw(), port.bounceBuffer(request, length).address(), length, request.address);
    }

    /** Starts a write, which on a message pipe is one message. */
    public int write(Operation operation, Request request) {
        WinHandle handle = WinHandle.of(operation);
        PipeShape pipe = handle.pipeShape();
        boolean gathers = operation.bufferCount() > 1;
        int total = gathers ? bouncedBytes(operation, handle) : operation.length(0);
        int length = Math.min(total, pipe == null ? Integer.MAX_VALUE : pipe.longestWrite());
        // Serial drivers report no bytes for a cancelled write, however many have gone out.
        request.divisible =
                pipe != null ? pipe.divides(length) : handle.type() == OwnedHandle.Type.DEVICE && length > 1;
        long buffer = gathers
                ? port.bounceBuffer(request, length).gather(operation, length).address()
                : request.bufferAddress(operation, 0);
        return kernel.write(handle.raw(), buffer, length, request.address);
    }

    private static int bouncedBytes(Operation operation, WinHandle handle) {
        long total = 0;
        for (int i = 0; i < operation.bufferCount(); i++) {
            total += operation.length(i);
        }
        return (int) Math.min(total, handle.carriesMessages() ? Integer.MAX_VALUE : BounceBuffer.USUAL_BYTES);
    }
}
