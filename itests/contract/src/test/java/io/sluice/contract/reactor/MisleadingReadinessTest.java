package io.sluice.contract.reactor;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Event;
import io.sluice.api.EventBatch;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Handles whose readiness does not match what a call on them does. None may spin, starve others or end early. */
@Tag("linux")
class MisleadingReadinessTest extends Contract {
    @TempDir
    Path folder;

    @Test
    @Tag("fifo")
    void aReadOfAFifoWaitsForItsFirstWriter() throws Exception {
        Path fifo = folder.resolve("fifo");
        assertThat(Libc.C.mkfifo(fifo.toString(), 0600)).isZero();
        Registration reader = register(handles.open(fifo));
        long read = parkedRead(reader, fixture.buffer(8));
        sleeps();

        try (OwnedHandle writer = handles.open(fifo, WRITE)) {
            assertThat(Libc.C.write((int) writer.value(), new byte[] {'x'}, 1)).isOne();
        }

        assertThat(text(succeeded(read).buffer())).isEqualTo("x");
        assertThat(readToEnd(reader)).isEmpty();
    }

    @Test
    void aSendToAFullUnixReceiverFailsOrSleeps() throws IOException {
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("receiver"));
        handles.sockets().bind(fixture.keep(handles.sockets().datagram(StandardProtocolFamily.UNIX)), address);
        Registration sender = register(handles.sockets().datagram(StandardProtocolFamily.UNIX));

        // Where the receiver's queue is long, the sender's own buffer fills first, and readiness does cover that.
        List<Event> events;
        do {
            reactor.send(sender, fixture.buffer("x"), address, null);
            events = Events.within(reactor, Duration.ofMillis(30));
        } while (!events.isEmpty() && events.get(0).failure() == null);

        assertThat(events).allSatisfy(event -> assertThat(event.failure()).hasMessageContaining("queue is full"));
        sleeps();
    }

    @Test
    void handlesThatAreAlwaysReadyShareABudgetOfOneWithTheOthers() throws IOException {
        Set<Long> unseen = new HashSet<>();
        for (int i = 0; i < 3; i++) {
            unseen.add(reactor.register(fixture.keep(handles.open(Path.of("/dev/null"))), Interest.READ)
                    .id());
            unseen.add(reactor.register(fixture.socketPair().first(), Interest.WRITE)
                    .id());
        }
        EventBatch batch = reactor.newBatch(1);

        Patience.until(
                () -> {
                    if (reactor.pollNow(batch) == 1) {
                        unseen.remove(batch.get(0).id());
                    }
                    return unseen.isEmpty();
                },
                () -> "never reported: " + unseen);
    }
}
