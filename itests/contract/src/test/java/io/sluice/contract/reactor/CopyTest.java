package io.sluice.contract.reactor;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The operation that moves a file's bytes inside the kernel. */
@Tag("linux")
class CopyTest extends Contract {
    /** Static, so that it is deleted only after the fixture has closed the files. */
    @TempDir
    static Path folder;

    private Path target;
    private Registration source;
    private Registration sink;

    @BeforeEach
    void openFiles() throws IOException {
        source = register(handles.open(Files.writeString(Files.createTempFile(folder, "from", null), "0123456789")));
        target = Files.writeString(Files.createTempFile(folder, "to", null), "abc");
        sink = register(handles.open(target, WRITE));
    }

    @Test
    void copiesBetweenPositionsUpToTheEndOfTheFile() {
        Event copy = succeeded(reactor.copy(source, 6, 100, sink, 1, null));

        assertThat(copy.result()).isEqualTo(4);
        assertThat(copy.source()).isEqualTo(Event.Source.POOL);
        assertThat(target).hasContent("a6789");
        assertThat(succeeded(reactor.copy(source, 10, 1, sink, 0, null)).result())
                .isEqualTo(Event.END_OF_STREAM);
    }

    @Test
    void aCopyThatRacesWithTheEndOfItsSourceHappenedExactlyIfItSaysSo() {
        OwnedHandle handle = source.handle();
        long copy = reactor.copy(source, 0, 2, sink, 0, null);

        reactor.deregister(source);

        Event event = Events.ended(reactor, copy).get(0);
        if (event.failure() != null) {
            Events.failed(event, ErrorCode.CANCELLED);
        }
        assertThat(target).hasContent(event.failure() == null ? "01c" : "abc");
        assertThat(handle.isOpen()).isFalse();
    }

    @Test
    void whatIsNoFileAndWhatNoFileHasAreRefused() throws IOException {
        Registration pipe = inbound(Link.PIPE).near();

        refused(ErrorCode.INVALID, () -> reactor.copy(pipe, 0, 1, sink, 0, null));
        refused(ErrorCode.INVALID, () -> reactor.copy(source, 0, 1, pipe, 0, null));
        refused(ErrorCode.INVALID, () -> reactor.copy(source, -1, 1, sink, 0, null));
        refused(ErrorCode.INVALID, () -> reactor.copy(source, 0, 1, sink, -1, null));
        refused(ErrorCode.LIMIT, () -> reactor.copy(source, 0, 0, sink, 0, null));
        assertThat(reactor.counters().operations()).isZero();
    }

    @Test
    void aSocketThatWouldHoldTheWorkerIsRefused() throws IOException {
        try (HandlePair pair = handles.socketPair()) {
            Registration blocking = register(pair.first());

            refused(ErrorCode.UNSUPPORTED_PLATFORM, () -> reactor.copy(source, 0, 1, blocking, 0, null));
        }
    }
}
