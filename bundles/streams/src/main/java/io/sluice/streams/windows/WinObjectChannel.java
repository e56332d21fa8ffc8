package io.sluice.streams.windows;

import io.sluice.api.Event;
import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.IoChannel;
import io.sluice.streams.queue.KeptResult;
import io.sluice.streams.queue.SingleOperation;
import java.io.IOException;
import java.util.function.Predicate;

/** A waitable kernel object. */
public final class WinObjectChannel extends IoChannel {
    /** The waits. */
    public final CallQueue waits = new CallQueue(this);

    /** Creates a closed object. */
    public WinObjectChannel(EventLoop loop) {
        super(loop);
    }

    /** Returns the wait that reports {@code value}. */
    public <T> SingleOperation<OwnedHandle, T> signal(T value) {
        return new SingleOperation<>() {
            @Override
            protected long submit(CallQueue queue) throws IOException {
                return queue.reactor().awaitSignal(registration(), queue);
            }

            @Override
            protected OwnedHandle result(Event event) {
                return event.registration().handle();
            }

            @Override
            protected T value(OwnedHandle signalled) {
                return value;
            }

            /** The signal stays with the handle, for its next wait in whichever reactor. */
            @Override
            protected void keep(KeptResult kept, OwnedHandle signalled) {
                WinHandles.objects(loop()).keepSignal(signalled);
            }
        };
    }

    @Override
    protected boolean anyQueue(Predicate<CallQueue> test) {
        return test.test(waits);
    }

    @Override
    protected String kind() {
        return "Windows object";
    }

    @Override
    protected void check(OwnedHandle handle) {
        WinHandles.require(loop(), "WinObjectHandle", handle, handle.type() == OwnedHandle.Type.WAITABLE);
    }
}
