package io.sluice.streams.windows;

import io.sluice.api.Event;
import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.IoChannel;
import io.sluice.streams.queue.SingleOperation;
import java.io.IOException;
import java.util.function.Function;
import java.util.function.Predicate;

/** The server of a named pipe. Its handle is the one free end, which it replaces each time that a client takes it. */
public final class WinPipeServer extends IoChannel {
    /** The accepts. */
    public final CallQueue accepts = new CallQueue(this);

    private final String name;
    private final boolean messages;

    /** Starts to serve, or leaves nothing open. Any thread. */
    public WinPipeServer(EventLoop loop, String name, boolean messages) throws IOException {
        super(loop);
        this.name = name;
        this.messages = messages;
        try (OwnedHandle first = openEnd(true)) {
            assign(first);
        }
    }

    /** Returns the accept whose value {@code take} makes of a connected end, which is closed if that throws. */
    public <T> SingleOperation<OwnedHandle, T> accept(Function<OwnedHandle, T> take) {
        return new SingleOperation<>() {
            @Override
            protected long submit(CallQueue queue) throws IOException {
                return queue.reactor().awaitSignal(registration(), queue);
            }

            @Override
            protected OwnedHandle result(Event event) throws IOException {
                try (OwnedHandle next = openEnd(false)) {
                    return exchange(next);
                }
            }

            @Override
            protected T value(OwnedHandle connected) {
                try (connected) {
                    return take.apply(connected);
                }
            }
        };
    }

    @Override
    protected boolean anyQueue(Predicate<CallQueue> test) {
        return test.test(accepts);
    }

    @Override
    protected String kind() {
        return "pipe server";
    }

    private OwnedHandle openEnd(boolean first) throws IOException {
        return WinHandles.named(WinHandles.objects(loop()).pipeServer(name, first, messages), name);
    }
}
