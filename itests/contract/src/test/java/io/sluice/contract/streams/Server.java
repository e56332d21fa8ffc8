package io.sluice.contract.streams;

import static io.sluice.contract.support.Patience.BOUND;

import io.sluice.contract.support.Loops;
import io.sluice.loop.EventLoop;
import io.sluice.streams.DuplexStream;
import io.sluice.streams.IoObject;
import io.sluice.streams.Listener;
import io.sluice.streams.SocketStream;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.UnixListener;
import io.sluice.streams.UnixStream;
import io.sluice.streams.WinPipeListener;
import io.sluice.streams.WinStreamHandle;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A listener of any type, and the calls that lead to a connection with it. */
final class Server {
    final IoObject listener;

    /** The port, path or name that it listens on. */
    final String name;

    private final InetSocketAddress address;

    private Server(IoObject listener, String name, InetSocketAddress address) {
        this.listener = listener;
        this.name = name;
        this.address = address;
    }

    static Stream<StreamType> types() {
        return Stream.of(StreamType.TCP, StreamType.UNIX, StreamType.NAMED_PIPE).filter(StreamType::isAvailable);
    }

    static Server open(StreamType type, EventLoop loop, Path folder) throws IOException {
        return switch (type) {
            case TCP -> tcp(loop, Loops.anyPort());
            case UNIX -> unix(loop, folder.resolve("s").toString());
            default -> namedPipe(loop, "sluice-" + UUID.randomUUID());
        };
    }

    /** Listens at the same place again. */
    Server reopen() throws IOException {
        if (listener instanceof TcpListener) {
            return tcp(listener.loop(), address);
        }
        return listener instanceof UnixListener ? unix(listener.loop(), name) : namedPipe(listener.loop(), name);
    }

    Call accept(Form form, Duration timeout, Consumer<DuplexStream> result) {
        if (listener instanceof Listener<?> sockets) {
            return accept(sockets, form, timeout, result);
        }
        WinPipeListener pipes = (WinPipeListener) listener;
        return form.<WinStreamHandle>value(
                pipes.loop(),
                done -> pipes.accept(timeout, done),
                () -> pipes.accept(timeout),
                () -> pipes.acceptBlocking(timeout),
                result::accept);
    }

    DuplexStream acceptBlocking(Duration timeout) throws IOException {
        return listener instanceof Listener<?> sockets
                ? sockets.acceptBlocking(timeout)
                : ((WinPipeListener) listener).acceptBlocking(timeout);
    }

    CompletableFuture<? extends DuplexStream> connect() {
        if (listener instanceof TcpListener) {
            return TcpStream.connect(listener.loop(), address);
        }
        return listener instanceof UnixListener
                ? UnixStream.connect(listener.loop(), Path.of(name))
                : WinStreamHandle.connect(listener.loop(), name, BOUND);
    }

    DuplexStream connectBlocking(Duration timeout) throws IOException {
        if (listener instanceof TcpListener) {
            return TcpStream.connectBlocking(listener.loop(), address, timeout);
        }
        return listener instanceof UnixListener
                ? UnixStream.connectBlocking(listener.loop(), Path.of(name), timeout)
                : WinStreamHandle.connectBlocking(listener.loop(), name, timeout);
    }

    private static <S extends SocketStream> Call accept(
            Listener<S> sockets, Form form, Duration timeout, Consumer<DuplexStream> result) {
        return form.<S>value(
                sockets.loop(),
                done -> sockets.accept(timeout, done),
                () -> sockets.accept(timeout),
                () -> sockets.acceptBlocking(timeout),
                result::accept);
    }

    private static Server tcp(EventLoop loop, InetSocketAddress address) throws IOException {
        TcpListener listener = TcpListener.open(loop, address);
        return new Server(listener, ":" + listener.localAddress().getPort(), listener.localAddress());
    }

    private static Server unix(EventLoop loop, String path) throws IOException {
        return new Server(UnixListener.open(loop, Path.of(path)), path, null);
    }

    private static Server namedPipe(EventLoop loop, String name) throws IOException {
        return new Server(WinPipeListener.open(loop, name, WinPipeListener.Framing.BYTES), name, null);
    }
}
