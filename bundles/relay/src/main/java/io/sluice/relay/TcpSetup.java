package io.sluice.relay;

import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Sockets;
import io.sluice.internal.Log;
import io.sluice.streams.SocketSetup;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.net.ExtendedSocketOptions;

/** Bounds what a dead or stalled TCP peer can hold. Clients inherit the options from the listener. */
final class TcpSetup implements SocketSetup {
    private static final Log LOG = new Log("io.sluice.relay");
    private static final AtomicBoolean LOGGED = new AtomicBoolean();

    private static final int IDLE_SECONDS = 30;
    private static final int INTERVAL_SECONDS = 10;
    private static final int PROBES = 3;

    private static final int UNSENT_BYTES = 64 << 10;

    @Override
    public void prepare(Sockets sockets, OwnedHandle socket) throws IOException {
        keepAlive(sockets, socket);
        try {
            // Linux would queue megabytes for each stalled peer, until no socket on the machine gets memory.
            sockets.setOption(socket, Sockets.TCP_NOTSENT_LOWAT, UNSENT_BYTES);
        } catch (IOException | ReactorException notLinux) {
            // The system's own limit on a send buffer holds.
        }
    }

    /** Finds a peer that vanishes while idle, within a minute. */
    private static void keepAlive(Sockets sockets, OwnedHandle socket) throws IOException {
        sockets.setOption(socket, StandardSocketOptions.SO_KEEPALIVE, true);
        try {
            sockets.setOption(socket, ExtendedSocketOptions.TCP_KEEPIDLE, IDLE_SECONDS);
            sockets.setOption(socket, ExtendedSocketOptions.TCP_KEEPINTERVAL, INTERVAL_SECONDS);
            sockets.setOption(socket, ExtendedSocketOptions.TCP_KEEPCOUNT, PROBES);
        } catch (IOException | LinkageError e) {
            // An old Windows lacks the options, and a trimmed runtime or a strict container the package.
            if (!LOGGED.getAndSet(true)) {
                LOG.info("relays keep the system's keep-alive times, which can take hours to find a dead peer: "
                        + e.getMessage());
            }
        }
    }
}
