package io.sluice.contract.streams;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.HandlePair;
import io.sluice.contract.children.Children;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Patience;
import io.sluice.contract.support.SwappableEngine;
import io.sluice.contract.support.Tls;
import io.sluice.loop.EventLoop;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.DuplexStream;
import io.sluice.streams.IoObject;
import io.sluice.streams.Pipe;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.Pty;
import io.sluice.streams.ReadStream;
import io.sluice.streams.Redirect;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import io.sluice.streams.SocketSetup;
import io.sluice.streams.StreamFile;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TlsStream;
import io.sluice.streams.UnixListener;
import io.sluice.streams.UnixStream;
import io.sluice.streams.WinPipeListener;
import io.sluice.streams.WinStreamHandle;
import io.sluice.streams.WriteStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Two streams of one type: what is written to the sink can be read from the source. After the test both are cancelled and
 * closed, so that nothing is left to deliver.
 */
final class Wire implements AutoCloseable {
    private static final byte[] MARK = "the mark".getBytes(UTF_8);
    private static final AtomicInteger NAMES = new AtomicInteger();

    final StreamType type;
    ReadStream source;
    WriteStream sink;
    ChildProcess child;

    /** What names the sink's peer or path, if it has one. */
    String name = "";

    private final Loops loops;
    private final List<IoObject> peerTransports = new ArrayList<>();
    private SwappableEngine engine;
    private Path folder;

    private Wire(StreamType type, Loops loops) {
        this.type = type;
        this.loops = loops;
    }

    /** Opens a wire for a test of its sink. A file gets an engine of its own, since only a gap makes its calls wait. */
    static Wire open(StreamType type, Loops loops) throws IOException {
        if (type != StreamType.FILE) {
            return open(type, loops, loops.loop(), loops.loop());
        }
        SwappableEngine engine = new SwappableEngine(loops);
        Wire wire = open(type, loops, engine.loop(), engine.loop());
        wire.engine = engine;
        return wire;
    }

    /** Opens a wire for a test of its source. */
    static Wire openForReading(StreamType type, Loops loops) throws IOException {
        return open(type, loops).turnedIfSerial();
    }

    static Wire openForReading(StreamType type, Loops loops, EventLoop reader, EventLoop writer) throws IOException {
        boolean turned = type == StreamType.SERIAL;
        return open(type, loops, turned ? writer : reader, turned ? reader : writer)
                .turnedIfSerial();
    }

    static Wire open(StreamType type, Loops loops, EventLoop reader, EventLoop writer) throws IOException {
        Wire wire = loops.keep(new Wire(type, loops));
        switch (type) {
            case TCP -> wire.connect(wire.tcp(reader, writer));
            case UNIX -> wire.openUnix(reader, writer);
            case PIPE -> wire.openPipe(reader, writer);
            case DESCRIPTOR -> wire.openDescriptors(reader, writer);
            case CHILD -> wire.openChild(reader);
            case SERIAL -> wire.openSerial(reader, writer);
            case TLS -> wire.openTls(reader, writer);
            case TLS_OVER_PIPES -> wire.openTlsOverPipes(reader, writer);
            case FILE -> wire.openFile(reader, writer);
            case NAMED_PIPE -> wire.openNamedPipe(reader, writer);
        }
        return wire;
    }

    EventLoop loop() {
        return sink.loop();
    }

    /** Returns the sink's reading side, for a duplex type. */
    ReadStream sinkInput() {
        return (ReadStream) sink;
    }

    /** Returns the source's writing side, for a duplex type. */
    WriteStream sourceOutput() {
        return (WriteStream) source;
    }

    /** Returns bytes that cannot all be written until the source is read, or a file is {@link #resume}d. */
    byte[] overflow() {
        suspend();
        return Endings.noise(0, type.overflowBytes());
    }

    /** Makes a file's calls wait, as those of the other types do for their peer. */
    void suspend() {
        if (engine != null) {
            engine.suspend();
        }
    }

    void resume() {
        if (engine != null) {
            engine.resume();
        }
    }

    /** Makes text readable. A file's waiting reads begin once it is there. */
    void feed(String text) throws IOException {
        if (type == StreamType.FILE) {
            Files.writeString(Path.of(name), text, StandardOpenOption.APPEND);
            resume();
        } else {
            join(sink.writeAll(Endings.bytes(text)));
        }
    }

    /** Closes the peer's handles, beneath TLS if there is any, so that nothing takes the sink's bytes. */
    void dropPeer() throws IOException {
        for (IoObject end : peerTransports.isEmpty() ? List.of(source) : peerTransports) {
            if (end instanceof TcpStream tcp) {
                tcp.setOption(StandardSocketOptions.SO_LINGER, 0);
            }
            end.cancel();
            end.close();
        }
    }

    /** Asserts that the sink still takes a write, and that exactly these bytes have come before it. */
    void assertCarried(byte[]... parts) throws IOException {
        CompletableFuture<?> marked = sink.writeAll(ByteBuffer.wrap(MARK));
        resume();
        if (!type.hasPeer()) {
            join(marked);
        }
        byte[] expected = concat(concat(parts), MARK);
        assertSame(source.inputStream(BOUND).readNBytes(expected.length), expected);
        join(marked);
    }

    /** Asserts that exactly these bytes come and then a clean end. A file is read once {@code ended} has returned. */
    void assertCarriedToTheEnd(Runnable ended, byte[]... parts) throws IOException {
        resume();
        if (!type.hasPeer()) {
            ended.run();
        }
        assertSame(source.inputStream(BOUND).readAllBytes(), concat(parts));
    }

    /** Reads into {@code received} until the stream ends. Returns the failure, or null for a clean end. */
    IOException drain(ByteArrayOutputStream received) {
        InputStream input = source.inputStream(BOUND);
        byte[] chunk = new byte[1 << 16];
        try {
            for (int count = input.read(chunk); count >= 0; count = input.read(chunk)) {
                received.write(chunk, 0, count);
            }
            return null;
        } catch (SocketTimeoutException e) {
            throw new AssertionError(type + " did not end", e);
        } catch (IOException e) {
            return e;
        }
    }

    static byte[] concat(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    /** Returns the part of its bytes that a write reported as sent. */
    static byte[] sentBy(Call write, byte[] bytes) {
        return Arrays.copyOf(bytes, (int) write.count());
    }

    /** Compares without printing megabytes. */
    static void assertSame(byte[] actual, byte[] expected) {
        assertThat(Arrays.mismatch(actual, expected))
                .as(
                        "the first difference between the %d bytes that came and the %d due",
                        actual.length, expected.length)
                .isEqualTo(-1);
    }

    @Override
    public void close() throws IOException {
        resume();
        List<IoObject> ends = Stream.<IoObject>of(child, sink, source)
                .filter(Objects::nonNull)
                .toList();
        for (IoObject end : ends) {
            end.cancel();
            if (end instanceof TcpStream tcp && tcp.isOpen()) {
                tcp.setOption(StandardSocketOptions.SO_LINGER, 0);
            }
        }
        ends.stream()
                .map(end -> end.closeAsync().exceptionally(undelivered -> null))
                .toList()
                .forEach(Patience::join);
        if (folder != null) {
            Files.deleteIfExists(folder.resolve("wire"));
            Files.deleteIfExists(folder);
        }
    }

    /** Only a serial wire has different types at its ends. */
    private Wire turnedIfSerial() {
        if (type == StreamType.SERIAL) {
            ReadStream port = sinkInput();
            sink = sourceOutput();
            source = port;
        }
        return this;
    }

    private void connect(Pair<? extends DuplexStream> pair) {
        sink = pair.near();
        source = pair.far();
    }

    /** Fixes the buffers' sizes, which the kernel would otherwise grow to megabytes. */
    private Pair<TcpStream> tcp(EventLoop reader, EventLoop writer) throws IOException {
        SocketSetup small = (sockets, socket) -> {
            sockets.setOption(socket, StandardSocketOptions.SO_SNDBUF, 128 << 10);
            sockets.setOption(socket, StandardSocketOptions.SO_RCVBUF, 128 << 10);
        };
        try (TcpListener listener = TcpListener.open(reader, Loops.anyPort(), 1, small)) {
            InetSocketAddress address = listener.localAddress();
            name = ":" + address.getPort();
            return new Pair<>(join(TcpStream.connect(writer, address, small, BOUND)), join(listener.accept()));
        }
    }

    private void openUnix(EventLoop reader, EventLoop writer) throws IOException {
        Path path = newPath();
        try (UnixListener listener = UnixListener.open(reader, path)) {
            connect(new Pair<>(join(UnixStream.connect(writer, path)), join(listener.accept())));
        }
    }

    private void openPipe(EventLoop reader, EventLoop writer) throws IOException {
        Pipe pipe = Pipe.open(reader, writer);
        source = pipe.source();
        sink = pipe.sink();
    }

    private void openDescriptors(EventLoop reader, EventLoop writer) throws IOException {
        HandlePair pair = loops.openers().socketPair();
        connect(new Pair<>(PosixDescriptor.of(writer, pair.first()), PosixDescriptor.of(reader, pair.second())));
    }

    private void openChild(EventLoop loop) throws IOException {
        child = ChildProcess.start(loop, Children.cat().stderr(Redirect.DISCARD));
        name = Long.toString(child.pid());
        source = child.stdout();
        sink = child.stdin();
    }

    private void openSerial(EventLoop reader, EventLoop writer) throws IOException {
        try (Pty pty = loops.openers().pty()) {
            name = pty.slavePath().toString();
            sink = SerialPort.open(writer, name, SerialSettings.of(115_200));
            source = PosixDescriptor.of(reader, pty.master());
        }
    }

    private void openTls(EventLoop reader, EventLoop writer) throws IOException {
        Pair<TcpStream> tcp = tcp(reader, writer);
        peerTransports.add(tcp.far());
        connect(Tls.over(tcp, "TLSv1.3"));
    }

    private void openTlsOverPipes(EventLoop reader, EventLoop writer) throws IOException {
        Pipe up = Pipe.open(reader, writer);
        Pipe down = Pipe.open(writer, reader);
        peerTransports.addAll(List.of(up.source(), down.sink()));
        CompletableFuture<TlsStream> server = TlsStream.handshake(up.source(), down.sink(), Tls.SERVER.server(), BOUND);
        sink = join(TlsStream.handshake(down.source(), up.sink(), Tls.CLIENT.client(Tls.HOST, 443), BOUND));
        source = join(server);
    }

    private void openFile(EventLoop reader, EventLoop writer) throws IOException {
        Path path = newPath();
        sink = StreamFile.open(writer, path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        source = StreamFile.open(reader, path);
    }

    private void openNamedPipe(EventLoop reader, EventLoop writer) throws IOException {
        name = "sluice-wire-" + ProcessHandle.current().pid() + "-" + NAMES.incrementAndGet();
        try (WinPipeListener listener = WinPipeListener.open(reader, name, WinPipeListener.Framing.BYTES)) {
            CompletableFuture<WinStreamHandle> accepted = listener.accept();
            connect(new Pair<>(join(WinStreamHandle.connect(writer, name, BOUND)), join(accepted)));
        }
    }

    private Path newPath() throws IOException {
        folder = Files.createTempDirectory("sluice");
        Path path = folder.resolve("wire");
        name = path.toString();
        return path;
    }
}
