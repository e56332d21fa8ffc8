package io.sluice.stress;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sluice.api.BlockingPool;
import io.sluice.api.BufferPool;
import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.EventBatch;
import io.sluice.api.HandlePair;
import io.sluice.api.Handles;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationContext;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Reactors;
import io.sluice.api.Registration;
import io.sluice.api.Sockets;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.loop.LoopFuture;
import io.sluice.loop.LoopMemory;
import io.sluice.loop.Timer;
import io.sluice.loop.Waker;
import io.sluice.streams.BlockingDatagrams;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.Command;
import io.sluice.streams.DatagramBatch;
import io.sluice.streams.DuplexStream;
import io.sluice.streams.Inotify;
import io.sluice.streams.InotifyEvent;
import io.sluice.streams.IoObject;
import io.sluice.streams.Listener;
import io.sluice.streams.Openers;
import io.sluice.streams.Pipe;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.Pty;
import io.sluice.streams.ReadStream;
import io.sluice.streams.Rs485;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import io.sluice.streams.SocketSetup;
import io.sluice.streams.StreamFile;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TlsSettings;
import io.sluice.streams.TlsStream;
import io.sluice.streams.TransferOptions;
import io.sluice.streams.UdpSocket;
import io.sluice.streams.UnixListener;
import io.sluice.streams.UnixStream;
import io.sluice.streams.WriteStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/**
 * Good values of every type that the public API takes or offers, made on demand for one call. Each path, address and
 * handle among them is the test's own. A new public type needs a line here.
 */
final class Samples implements AutoCloseable {
    private static final String BACKEND = System.getProperty("sluice.backend", "poll");
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    /** A number that is no descriptor and no process. */
    private static final long NOBODYS = 1_000_000_007;

    /** What each call of a sample callback was given as its failure, or {@link #SUCCESS}. */
    final List<Object> endings = new CopyOnWriteArrayList<>();

    static final String SUCCESS = "success";

    private final Map<Class<?>, Callable<?>> makers = new HashMap<>();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Map<Class<?>, Object> shared = new HashMap<>();
    private final Path folder;

    Samples(Path folder) {
        this.folder = folder;
        addValues();
        addReactors();
        addStreams();
    }

    private void addValues() {
        add(int.class, () -> 1);
        add(long.class, () -> NOBODYS);
        add(boolean.class, () -> true);
        add(byte.class, () -> (byte) 0);
        add(Object.class, () -> true);
        add(String.class, () -> BACKEND);
        add(Duration.class, () -> Duration.ofMillis(20));
        add(ByteBuffer.class, () -> ByteBuffer.allocate(8));
        add(Path.class, () -> Files.writeString(newPath(), "text"));
        add(OpenOption.class, () -> READ);
        add(Class.class, () -> Sockets.class);
        add(StandardProtocolFamily.class, () -> StandardProtocolFamily.INET);
        add(SocketOption.class, () -> StandardSocketOptions.SO_REUSEADDR);
        add(InetSocketAddress.class, this::ownAddress);
        add(InetAddress.class, InetAddress::getLoopbackAddress);
        add(NetworkInterface.class, () -> NetworkInterface.getByInetAddress(get(InetAddress.class)));
        add(Consumer.class, () -> value -> {});
        add(LongConsumer.class, () -> value -> {});
        add(SocketAddress.class, () -> get(InetSocketAddress.class));
        add(Runnable.class, () -> () -> {});
        add(Callable.class, () -> () -> 0);
        add(Supplier.class, () -> () -> 0);
        add(ThreadFactory.class, Executors::defaultThreadFactory);
        add(CompletableFuture.class, CompletableFuture::new);
    }

    private void addReactors() {
        add(Reactors.class, Reactors::shared);
        add(Handles.class, () -> Reactors.shared().handles());
        add(Sockets.class, () -> get(Handles.class).sockets());
        add(HandlePair.class, () -> get(Handles.class).socketPair());
        add(OwnedHandle.class, () -> get(HandlePair.class).first());
        addShared(Reactor.class, () -> Reactor.withCapacity(8, BACKEND));
        add(Registration.class, () -> get(Reactor.class).register(get(OwnedHandle.class), Interest.NONE));
        add(EventBatch.class, () -> get(Reactor.class).newBatch(1));
        add(OperationContext.class, () -> OperationContext.withTimeout(Duration.ofMillis(2)));
        add(Capabilities.class, () -> get(Reactor.class).capabilities());
        add(Interest.class, () -> Interest.READ);
        add(IoBuffer.class, () -> IoBuffer.allocate(8).produce(4));
        add(BufferPool.class, () -> BufferPool.create(8, 2));
        add(BlockingPool.class, () -> BlockingPool.create(1, 1));
        add(OsError.class, () -> new OsError(5, "EIO", "a sample", OsError.Kind.OTHER));
        add(ReactorException.class, () -> new ReactorException(ErrorCode.LIMIT, "a sample"));
        addShared(EventLoop.class, () -> EventLoop.open(16, BACKEND).start());
        add(EventLoopGroup.class, () -> EventLoopGroup.create(Reactors.shared(), BACKEND));
        add(LoopMemory.class, () -> loop().memory());
        add(LoopFuture.class, () -> {
            LoopFuture<Boolean> done = new LoopFuture<>(loop());
            done.complete(true);
            return done;
        });
        add(Waker.class, () -> () -> {});
        add(Timer.class, () -> loop().registerTimer(System.nanoTime(), () -> {}));
    }

    private void addStreams() {
        add(Openers.class, () -> new Openers(get(Handles.class)));
        add(SocketSetup.class, () -> (sockets, socket) -> {});
        add(PosixDescriptor.class, () -> PosixDescriptor.of(loop(), get(OwnedHandle.class)));
        for (Class<?> stream : List.of(IoObject.class, ReadStream.class, WriteStream.class, DuplexStream.class)) {
            makers.put(stream, () -> get(PosixDescriptor.class));
        }
        add(TransferOptions.class, () -> TransferOptions.DEFAULT.withIdleTimeout(get(Duration.class)));
        add(Inotify.class, () -> Inotify.open(loop()));
        add(InotifyEvent.Kind.class, () -> InotifyEvent.Kind.MODIFY);
        add(TcpListener.class, () -> TcpListener.open(loop(), ANY_PORT));
        add(
                TcpStream.class,
                () -> TcpStream.connect(loop(), get(InetSocketAddress.class)).get());
        add(UdpSocket.class, () -> UdpSocket.open(loop(), ANY_PORT));
        add(DatagramBatch.class, () -> {
            DatagramBatch batch = DatagramBatch.allocate(2, 8);
            batch.add(get(InetSocketAddress.class)).produce(4);
            return batch;
        });
        add(BlockingDatagrams.class, () -> get(UdpSocket.class).blocking(get(Duration.class)));
        add(PositionalFile.class, () -> PositionalFile.open(loop(), get(Path.class), READ, WRITE));
        add(StreamFile.class, () -> StreamFile.open(loop(), get(Path.class), READ, WRITE));
        add(SSLContext.class, () -> Certificate.CONTEXT);
        add(TlsSettings.class, () -> TlsSettings.of(Certificate.CONTEXT));
        add(SSLEngine.class, () -> get(TlsSettings.class).server());
        add(TlsStream.class, this::tls);
        add(List.class, () -> List.of("cat"));
        add(Command.class, () -> Command.of("cat").deadline(Duration.ofMillis(100)));
        add(ChildProcess.class, () -> ChildProcess.start(loop(), get(Command.class)));
        add(Pipe.class, () -> Pipe.open(loop()));
        add(Pty.class, () -> get(Openers.class).pty());
        add(Rs485.class, () -> Rs485.DEFAULT);
        add(SerialSettings.class, () -> SerialSettings.of(9600));
        add(
                SerialPort.class,
                () -> SerialPort.open(loop(), get(Pty.class).slavePath().toString(), get(SerialSettings.class)));
        add(UnixListener.class, () -> UnixListener.open(loop(), newPath()));
        add(
                UnixStream.class,
                () -> UnixStream.connect(
                                loop(), get(UnixListener.class).localAddress().getPath())
                        .get());
    }

    /** Returns a good value, which is closed with this. */
    @SuppressWarnings("unchecked") // Class.cast would refuse a boxed primitive.
    <T> T get(Class<T> type) {
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), 1);
            Array.set(array, 0, get(type.getComponentType()));
            return (T) array;
        }
        try {
            return (T) keep(makers.getOrDefault(type, () -> byRule(type)).call());
        } catch (Exception e) {
            throw new AssertionError("cannot make a sample of " + type, e);
        }
    }

    /** Tells whether the type takes the end of a call, with the failure last. */
    static boolean isCallback(Class<?> type) {
        return type.getName().matches("io\\.sluice\\..*Callback");
    }

    private Object byRule(Class<?> type) {
        if (type.isEnum()) {
            return type.getEnumConstants()[0];
        }
        if (!isCallback(type)) {
            throw new AssertionError("add a sample of " + type + " to " + Samples.class);
        }
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            Object failure = arguments[arguments.length - 1];
            endings.add(failure == null ? SUCCESS : failure);
            keep(arguments[0]);
            return null;
        });
    }

    /** Has a value closed with this, if it can be. */
    synchronized Object keep(Object value) {
        if (Abuse.isCloseable(value)
                && value instanceof AutoCloseable resource
                && opened.stream().noneMatch(known -> known == resource)) {
            opened.push(resource);
        }
        return value;
    }

    EventLoop loop() {
        return get(EventLoop.class);
    }

    /** Has a client wait at a listener, so that a blocking accept ends. */
    void knock(Listener<?> listener) throws IOException {
        keep(SocketChannel.open(listener.localAddress()));
    }

    /** Returns a buffer that a pending read has. */
    IoBuffer lentBuffer() {
        IoBuffer buffer = get(IoBuffer.class);
        get(Reactor.class).read(get(Registration.class), buffer, null);
        return buffer;
    }

    /** Returns an address at which this test listens, for TCP and for UDP. */
    private InetSocketAddress ownAddress() throws IOException {
        while (true) {
            InetSocketAddress address = get(TcpListener.class).localAddress();
            try {
                keep(UdpSocket.open(loop(), address));
                return address;
            } catch (BindException takenForUdp) {
                // The next listener gets another port.
            }
        }
    }

    private TlsStream tls() throws Exception {
        HandlePair pair = get(HandlePair.class);
        TlsSettings settings = get(TlsSettings.class).withVersions("TLSv1.2");
        Duration patience = Duration.ofSeconds(30);
        CompletableFuture<TlsStream> server =
                TlsStream.handshake(PosixDescriptor.of(loop(), pair.second()), settings.server(), patience);
        CompletableFuture<TlsStream> client = TlsStream.handshake(
                PosixDescriptor.of(loop(), pair.first()), settings.client(Certificate.HOST, 1), patience);
        keep(server.get());
        return client.get();
    }

    private Path newPath() throws Exception {
        return Files.createTempDirectory(folder, "").resolve("x");
    }

    private <T> void add(Class<T> type, Callable<T> maker) {
        makers.put(type, maker);
    }

    private <T> void addShared(Class<T> type, Callable<T> maker) {
        makers.put(type, () -> {
            if (!shared.containsKey(type)) {
                shared.put(type, maker.call());
            }
            return shared.get(type);
        });
    }

    /** Closes the newest first, and then what the callbacks of those were given. */
    @Override
    public void close() {
        if (shared.get(EventLoop.class) instanceof EventLoop loop && loop.isOpen()) {
            // The call must meet its arguments as they were given.
            var unused = loop.call(() -> true);
        }
        List<EventLoop> loops = new ArrayList<>();
        for (AutoCloseable resource = newest(); resource != null; resource = newest()) {
            if (!(resource instanceof EventLoop loop)) {
                Abuse.close(resource);
            } else if (stopsAlone(loop)) {
                loops.add(loop);
            }
        }
        // One that was opened on another loop's thread can stop only now that this thread has ended.
        loops.forEach(EventLoop::stop);
    }

    private static boolean stopsAlone(EventLoop loop) {
        try {
            loop.stop();
            return true;
        } catch (ReactorException partOfAGroup) {
            return false;
        }
    }

    private synchronized AutoCloseable newest() {
        return opened.poll();
    }
}
