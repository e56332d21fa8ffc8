package io.sluice.contract.reactor;

import static io.sluice.contract.support.DescriptorLimit.STANDARD_STREAMS;
import static io.sluice.contract.support.DescriptorLimit.below;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.OperationContext;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.contract.support.DescriptorLimit;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.LeakCheck;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A process that is out of descriptors gets {@code reactor.limit}, loses nothing, and recovers. */
@Tag("linux")
class DescriptorShortageTest extends Contract {
    @BeforeAll
    static void loadClasses() throws IOException, ClassNotFoundException {
        DescriptorLimit.loadClassesFromFolders();
    }

    @Test
    void openersRefuseWithTheSystemsError() {
        List<Callable<?>> openers = List.of(
                handles::pipe,
                handles::socketPair,
                () -> handles.open(Path.of("/dev/null")),
                () -> handles.sockets().stream(StandardProtocolFamily.INET));
        for (Callable<?> opener : openers) {
            assertThat(refused(ErrorCode.LIMIT, () -> below(STANDARD_STREAMS, opener))
                            .osError()
                            .map(OsError::name))
                    .contains("EMFILE");
        }
    }

    @Test
    void aReactorThatRunsOutAtAnyStepOfOpeningLeavesNothingOpen() throws Exception {
        List<String> before = LeakCheck.descriptors();
        for (int limit = STANDARD_STREAMS; ; limit++) {
            try {
                reactor = below(limit, () -> fixture.reactor(1));
                assertThat(limit).as("the limit at which a reactor opens").isGreaterThan(STANDARD_STREAMS);
                break;
            } catch (ReactorException refusal) {
                assertThat(refusal.code()).isEqualTo(ErrorCode.LIMIT);
                Patience.until(
                        () -> before.containsAll(LeakCheck.descriptors()),
                        () -> before + " became " + LeakCheck.descriptors());
            }
        }
    }

    @Test
    void anAcceptEndsWithLimitAndTheConnectionStaysQueued() throws Exception {
        Registration listener = register(handles.sockets().stream(StandardProtocolFamily.INET));
        handles.sockets().listen(listener.handle(), anyLoopbackPort(), 1);
        try (Socket client = new Socket()) {
            client.connect(handles.sockets().localAddress(listener.handle()));
            OperationContext context = OperationContext.withTimeout(Patience.BOUND);
            List<Event> events = below(STANDARD_STREAMS, () -> {
                reactor.accept(listener, null);
                return reactor.poll(context, 1);
            });
            assertThat(Events.failed(events.get(0), ErrorCode.LIMIT).osError().kind())
                    .isEqualTo(OsError.Kind.EXHAUSTED);
            sleeps();
            OwnedHandle accepted =
                    fixture.keep(succeeded(reactor.accept(listener, null)).accepted());
            assertThat(handles.sockets().remoteAddress(accepted)).isEqualTo(client.getLocalSocketAddress());
        }
    }
}
