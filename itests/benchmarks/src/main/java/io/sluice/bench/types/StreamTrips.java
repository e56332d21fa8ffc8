package io.sluice.bench.types;

import io.sluice.api.IoBuffer;
import io.sluice.itests.support.Authority;
import io.sluice.streams.DuplexStream;
import io.sluice.streams.IoCallback;
import io.sluice.streams.IoObject;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TlsSettings;
import io.sluice.streams.TlsStream;
import io.sluice.streams.UnixListener;
import io.sluice.streams.UnixStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Round trips between streams whose two ends are on one loop. */
public final class StreamTrips extends LoopWork {
    private final Message message;

    private StreamTrips(String backend, int bytes) {
        super(backend);
        message = new Message(bytes);
    }

    public static StreamTrips unix(String backend, int connections, int bytes) throws IOException {
        StreamTrips trips = new StreamTrips(backend, bytes);
        Path path = socketPath();
        try (UnixListener listener = UnixListener.open(trips.loop, path)) {
            for (int i = 0; i < connections; i++) {
                trips.add(UnixStream.connect(trips.loop, path), listener.accept());
            }
        }
        return trips;
    }

    public static StreamTrips tls(String backend, int connections, int bytes)
            throws IOException, GeneralSecurityException {
        StreamTrips trips = new StreamTrips(backend, bytes);
        TlsSettings tls = tlsSettings();
        try (TcpListener listener = TcpListener.open(trips.loop, Server.anyPort())) {
            InetSocketAddress address = listener.localAddress();
            for (int i = 0; i < connections; i++) {
                trips.add(
                        TcpStream.connect(trips.loop, address)
                                .thenCompose(
                                        tcp -> TlsStream.handshake(tcp, tls.client("localhost", 0), IoObject.FOREVER)),
                        listener.accept().thenCompose(tcp -> TlsStream.handshake(tcp, tls.server(), IoObject.FOREVER)));
            }
        }
        return trips;
    }

    /** Returns settings for both ends, with a new certificate for {@code localhost}. */
    static TlsSettings tlsSettings() throws IOException, GeneralSecurityException {
        Authority authority = new Authority();
        return TlsSettings.of(authority.context(authority.issue("localhost")));
    }

    /** Is short, as a socket's path must be. */
    static Path socketPath() {
        return Path.of(
                System.getProperty("java.io.tmpdir"),
                "sluice-bench-" + ProcessHandle.current().pid());
    }

    private void add(
            CompletableFuture<? extends DuplexStream> client, CompletableFuture<? extends DuplexStream> server) {
        DuplexStream echo = await(server);
        var unused = echo.transferTo(echo);
        starts.add(new Trip(await(client)));
    }

    private final class Trip implements Runnable, IoCallback {
        private final DuplexStream stream;
        private final IoBuffer buffer =
                IoBuffer.allocate(message.bytes().length).put(message.bytes());

        Trip(DuplexStream stream) {
            this.stream = stream;
        }

        @Override
        public void run() {
            stream.writeAll(buffer, this);
        }

        @Override
        public void done(long bytes, @Nullable Throwable failure) {
            check(failure);
            if (buffer.size() == 0) {
                stream.readFully(buffer, IoObject.FOREVER, this);
            } else {
                message.check(buffer.readable());
                repeat(this);
            }
        }
    }
}
