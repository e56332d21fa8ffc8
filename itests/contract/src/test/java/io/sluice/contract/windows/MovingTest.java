package io.sluice.contract.windows;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Events;
import java.io.IOException;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A handle is released with a call pending, and goes on in a second reactor after the first has closed. */
class MovingTest extends OnWindows {
    private Reactor first;
    private Reactor second;

    @BeforeEach
    void openReactors() {
        first = loops.keep(BackendUnderTest.open(4));
        second = loops.keep(BackendUnderTest.open(4));
    }

    private Registration move(OwnedHandle handle, ToLongFunction<Registration> call) {
        Registration before = first.register(handle, Interest.NONE);
        long pending = call.applyAsLong(before);
        Events.silence(first);
        OwnedHandle released = first.release(before);
        Events.failed(first, pending, ErrorCode.CANCELLED);
        first.close();
        return second.register(released, Interest.NONE);
    }

    private void assertWaitsAndReads(Registration socket, OwnedHandle peer) {
        long wait = second.await(socket, Interest.READ, null);
        Events.silence(second);
        long write = second.write(
                second.register(peer, Interest.NONE), IoBuffer.allocate(3).produce(3), null);
        assertThat(Events.ended(second, wait, write)).extracting(Event::failure).containsOnlyNulls();
        assertThat(Events.succeeded(second, second.read(socket, IoBuffer.allocate(8), null))
                        .result())
                .isEqualTo(3);
    }

    @Test
    void aSocketWithAWaitPending() throws IOException {
        HandlePair pair = loops.keep(handles.socketPair());
        assertWaitsAndReads(move(pair.first(), socket -> first.await(socket, Interest.READ, null)), pair.second());
    }

    @Test
    void aSocketWithAReadPending() throws IOException {
        HandlePair pair = loops.keep(handles.socketPair());
        assertWaitsAndReads(
                move(pair.first(), socket -> first.read(socket, IoBuffer.allocate(8), null)), pair.second());
    }

    @Test
    void anEventWithAWaitPending() throws IOException {
        Registration event = move(openers.event(null, false), object -> first.awaitSignal(object, null));
        long wait = second.awaitSignal(event, null);
        Events.silence(second);
        openers.setEvent(event.handle());
        assertThat(Events.ended(second, wait).get(0).failure()).isNull();
    }
}
