package io.sluice.contract.reactor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;

/** The far end of a stream. Its calls block, and run on a reactor of their own so as not to disturb the tested one. */
final class Peer {
    private final Reactor reactor;
    private final Registration registration;
    private final OwnedHandle handle;

    Peer(Reactor reactor, OwnedHandle handle) {
        this.reactor = reactor;
        this.handle = handle;
        this.registration = reactor.register(handle, Interest.NONE);
    }

    void write(String text) {
        write(text.getBytes(UTF_8));
    }

    void write(byte[] bytes) {
        IoBuffer buffer = IoBuffer.allocate(bytes.length).put(bytes);
        while (buffer.size() > 0) {
            Events.succeeded(reactor, reactor.write(registration, buffer, null));
        }
    }

    /** Reads {@code count} bytes, or fewer if the stream ends first. */
    byte[] read(int count) {
        IoBuffer buffer = IoBuffer.allocate(count);
        long result = 0;
        while (buffer.room() > 0 && result != Event.END_OF_STREAM) {
            result = Events.succeeded(reactor, reactor.read(registration, buffer, null))
                    .result();
        }
        return buffer.drain();
    }

    String readText(int count) {
        return new String(read(count), UTF_8);
    }

    void expectEnd() {
        assertThat(read(1)).as("bytes where the stream should end").isEmpty();
    }

    void close() {
        reactor.deregister(registration);
        assertThat(handle.isOpen()).as("an idle handle after deregister").isFalse();
    }
}
