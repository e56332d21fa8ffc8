package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.loop.EventLoop;
import io.sluice.platform.WindowsObjects;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a Windows kernel object: a process, thread, job, event, semaphore or waitable timer. {@link #assign} refuses
 * mutexes, everything else, and every handle on other systems, with {@code reactor.unsupported_platform}.
 *
 * <p>One wait can be pending. A satisfied wait has consumed a semaphore's unit or an auto-reset event's signal, so it
 * ends well even if {@link #cancel}, {@link #release}, {@link #close} or its timeout came at the same moment. A signal
 * that was consumed for a future that had been cancelled goes to the next wait on that handle, also after a release.
 */
public final class WinObjectHandle extends HandleObject {
    private final Lane lane;
    private final Signal signal = new Signal();

    /** Creates an object that is closed until a handle is {@link #assign}ed to it. */
    public WinObjectHandle(EventLoop loop) {
        super(loop);
        lane = new Lane(this);
    }

    /** Creates an object and assigns {@code handle} to it. If that throws, the handle stays the caller's. */
    public static WinObjectHandle of(EventLoop loop, OwnedHandle handle) {
        WinObjectHandle object = new WinObjectHandle(loop);
        object.assign(handle);
        return object;
    }

    /** Takes over a raw handle, as {@link #assign(OwnedHandle)} does. If that throws, it stays the caller's. */
    public void assign(long handle) {
        holdRaw(handle);
    }

    /** Waits until the object is signalled, and reports this object. */
    public void await(Duration timeout, Callback<WinObjectHandle> callback) {
        lane.request(signal, Lane.deadline(timeout), callback);
    }

    /** Waits as {@link #await(Duration, Callback)} does. */
    public IoFuture<WinObjectHandle> await(Duration timeout) {
        return lane.request(signal, Lane.deadline(timeout));
    }

    /** Waits without a timeout. */
    public IoFuture<WinObjectHandle> await() {
        return await(FOREVER);
    }

    @Override
    void check(OwnedHandle handle) {
        WinOpeners.require(this, handle, handle.type() == OwnedHandle.Type.WAITABLE);
    }

    private final class Signal implements Verb<WinObjectHandle> {
        private @Nullable OwnedHandle lastSignalled;

        @Override
        public long submit(Reactor reactor, Lane attachment) throws IOException {
            return reactor.awaitSignal(registration(), attachment);
        }

        @Override
        public WinObjectHandle result(Event event) {
            lastSignalled = event.registration().handle();
            return WinObjectHandle.this;
        }

        @Override
        public void keep(WinObjectHandle object) {
            Platform.facetOf(loop().handles(), WindowsObjects.class).keepSignal(Objects.requireNonNull(lastSignalled));
        }
    }
}
