package io.sluice.streams.transfer;

import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.loop.EventLoop;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import java.io.IOException;

/** A stream whose reads and writes are reactor operations on one native handle. */
public class HandleStreamChannel extends StreamChannel {
    /** Creates a closed channel. */
    public HandleStreamChannel(EventLoop loop) {
        super(loop);
    }

    @Override
    protected String kind() {
        return "pipe";
    }

    @Override
    protected void assigned(OwnedHandle handle) {
        reads.markOpen();
    }

    @Override
    protected void read(ReadQueue queue, ReadCall call) throws IOException {
        Object target = call.target(queue);
        Reactor reactor = queue.reactor();
        if (target instanceof DirectBufferPool pool) {
            queue.track(reactor.read(registration(), pool, call.maxBytes(), queue));
        } else if (target instanceof DirectBuffer buffer) {
            queue.track(reactor.read(registration(), buffer, queue));
        } else {
            queue.track(reactor.read(registration(), (IoBuffer[]) target, queue));
        }
    }

    @Override
    protected void write(WriteQueue queue) throws IOException {
        Registration registration = outputRegistration();
        if (queue.current() instanceof KernelWrite copy) {
            copy.begin(queue, registration, 0);
            return;
        }
        Object source = queue.source();
        if (source instanceof DirectBuffer buffer) {
            queue.track(queue.reactor().write(registration, buffer, queue));
        } else if (source != null) {
            queue.track(queue.reactor().write(registration, (IoBuffer[]) source, queue));
        }
    }

    @Override
    protected boolean awaitWritable(WriteQueue queue) throws IOException {
        Registration registration = outputRegistration();
        Capabilities backend = queue.reactor().capabilities();
        boolean known = backend.has(Capabilities.Feature.READINESS)
                || (registration.handle().type().isSocket() && backend.has(Capabilities.Feature.SOCKET_READINESS));
        if (known) {
            queue.track(queue.reactor().await(registration, Interest.WRITE, queue));
        }
        return known;
    }

    @Override
    protected void shutdown(WriteQueue queue) throws IOException {
        OwnedHandle handle = outputRegistration().handle();
        if (handle.type().isSocket()) {
            loop().handles().sockets().shutdownOutput(handle);
        } else if (handle.type() == OwnedHandle.Type.PIPE) {
            closeItself();
        } else {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM, handle + " cannot end its output alone; close it instead");
        }
        queue.shutDown();
    }

    @Override
    public void discardInput() {
        // The engine takes one read at a time, so a cancelled one must have ended.
        if (isDuplex()
                && !reads.hasOperation()
                && !reads.hasEnded()
                && closing().discards().isFree()) {
            closing().discards().submitInternal(new Discard(this));
        }
    }

    /** Tells whether the handle has input from a peer that may wait until that is read. */
    protected boolean isDuplex() {
        return false;
    }

    /** Called when a close has dropped input. */
    protected void discarded(long bytes) {}

    /** Called when the input that a close discards has failed. */
    protected void discardFailed(IOException failure) {}
}
