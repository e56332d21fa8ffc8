package io.sluice.streams;

import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.SingleOperation;
import io.sluice.streams.windows.WinObjectChannel;
import java.time.Duration;

/**
 * Waits for a Windows kernel object: a process, thread, job, event, semaphore or waitable timer. {@link #assign} refuses
 * mutexes, everything else, and every handle on other systems, with {@code reactor.unsupported_platform}.
 *
 * <p>Waits take turns. A satisfied wait has consumed a semaphore's unit or an auto-reset event's signal, so it
 * ends well even if {@link #cancel}, {@link #release}, {@link #close} or its timeout came at the same moment. A signal
 * that was consumed for a future that had been cancelled goes to the next wait on that handle, also after a release.
 */
public final class WinObjectHandle extends HandleObject {
    private final CallQueue waits;
    private final SingleOperation<OwnedHandle, WinObjectHandle> signal;

    /** Creates an object that is closed until a handle is {@link #assign}ed to it. */
    public WinObjectHandle(EventLoop loop) {
        this(new WinObjectChannel(loop));
    }

    private WinObjectHandle(WinObjectChannel object) {
        super(object);
        waits = object.waits;
        signal = object.signal(this);
    }

    /** Creates an object and assigns {@code handle} to it. If that throws, the handle stays the caller's. */
    public static WinObjectHandle of(EventLoop loop, OwnedHandle handle) {
        WinObjectHandle object = new WinObjectHandle(loop);
        object.assign(handle);
        return object;
    }

    /** Takes over a raw handle, as {@link #assign(OwnedHandle)} does. If that throws, it stays the caller's. */
    public void assign(long handle) {
        channel.assignRaw(handle);
    }

    /** Waits until the object is signalled, and reports this object. */
    public void await(Duration timeout, Callback<WinObjectHandle> callback) {
        signal.start(waits, Deadlines.after(timeout), callback);
    }

    /** Waits as {@link #await(Duration, Callback)} does. */
    public IoFuture<WinObjectHandle> await(Duration timeout) {
        return signal.start(waits, Deadlines.after(timeout), false);
    }

    /** Waits without a timeout. */
    public IoFuture<WinObjectHandle> await() {
        return await(FOREVER);
    }
}
