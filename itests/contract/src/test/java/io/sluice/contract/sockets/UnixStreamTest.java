package io.sluice.contract.sockets;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.contract.streams.StreamContract;
import io.sluice.contract.support.Endings;
import io.sluice.streams.UnixListener;
import io.sluice.streams.UnixStream;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("posix")
class UnixStreamTest extends StreamContract {
    @TempDir
    Path folder;

    @Override
    protected Link open() throws IOException {
        try (UnixListener listener = listen()) {
            return new Link(join(UnixStream.connect(loops.loop(), path())), join(listener.accept()));
        }
    }

    @Test
    void aJdkChannelIsServed() throws IOException {
        UnixListener listener = listen();
        SocketChannel client = loops.keep(SocketChannel.open(listener.localAddress()));
        client.write(bytes("hello"));

        UnixStream served = join(listener.accept());

        assertThat(Endings.read(served, 5)).isEqualTo("hello");
        assertThat(served.localAddress().getPath()).isEqualTo(path());
    }

    @Test
    void aPeerThatHasClosedIsToldFromOneThatHasEndedItsOutput() throws IOException {
        UnixListener listener = listen();
        SocketChannel client = loops.keep(SocketChannel.open(listener.localAddress()));
        UnixStream served = join(listener.accept());

        client.shutdownOutput();
        assertThat(served.isConnected()).isTrue();

        client.close();
        assertThat(served.isConnected()).isFalse();
    }

    @Test
    void theFileOfADeadListenerRefusesClientsAndIsReplaced() throws IOException {
        assertThat(failureOf(UnixStream.connect(loops.loop(), path()))).isInstanceOf(NoSuchFileException.class);
        try (ServerSocketChannel dead = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            dead.bind(UnixDomainSocketAddress.of(path()));
        }
        assertThat(failureOf(UnixStream.connect(loops.loop(), path()))).isInstanceOf(ConnectException.class);

        listen();

        assertThat(join(UnixStream.connect(loops.loop(), path())).isOpen()).isTrue();
    }

    @Test
    void aLiveListenerIsNeitherReplacedNorDisturbed() throws IOException {
        UnixListener live = listen();

        assertThatThrownBy(this::listen).isInstanceOf(BindException.class);

        assertEndsWith(ErrorCode.TIMEOUT, live.accept(Duration.ofMillis(5)));
        assertThat(path()).exists();
    }

    @Test
    void anyOtherFileIsLeftAlone() throws IOException {
        UnixListener displaced = listen();
        Files.move(Files.writeString(folder.resolve("other"), "data"), path(), StandardCopyOption.ATOMIC_MOVE);

        displaced.close();

        assertThatThrownBy(this::listen).isInstanceOf(BindException.class);
        assertThat(path()).hasContent("data");
    }

    @Test
    void theFileGoesWithTheSocketToItsNextListener() throws IOException {
        UnixListener first = listen();
        UnixListener second = new UnixListener(loops.loop());

        second.assign(first.release());
        first.close();
        assertThat(path()).exists();

        join(second.closeAsync());
        assertThat(path()).doesNotExist();
    }

    @Test
    void aPathThatIsTooLongIsRefused() {
        Path endless = folder.resolve("x".repeat(120));

        assertRefused(ErrorCode.INVALID, () -> UnixListener.open(loops.loop(), endless));
        assertEndsWith(ErrorCode.INVALID, UnixStream.connect(loops.loop(), endless));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    @Tag("linux") // The other systems refuse the client.
    void aClientWaitsWhileTheBacklogIsFull() throws IOException {
        UnixListener listener = UnixListener.open(loops.loop(), path(), 0);
        join(UnixStream.connect(loops.loop(), path()));
        assertEndsWith(ErrorCode.TIMEOUT, UnixStream.connect(loops.loop(), path(), Duration.ofMillis(20)));
        CompletableFuture<UnixStream> waiting = UnixStream.connect(loops.loop(), path());

        join(listener.accept());

        assertThat(join(waiting).remoteAddress().getPath()).isEqualTo(path());
    }

    private UnixListener listen() throws IOException {
        return UnixListener.open(loops.loop(), path());
    }

    private Path path() {
        return folder.resolve("a socket");
    }
}
