package io.sluice.streams.net;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.spi.NativeHandle;
import io.sluice.streams.Callback;
import io.sluice.streams.SocketSetup;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.PendingOpen;
import io.sluice.streams.queue.PoolTask;
import io.sluice.streams.queue.SingleOperation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Connects a new socket: has the name looked up if need be, and tries each address in turn. */
public final class SocketConnector extends PendingOpen<Connection> implements Resolver.Asker {
    /** Enough for a handshake whose first packet was lost. */
    private static final long MIN_SHARE_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** An address that drops packets must not hold the next ones up for the minutes that the system would take. */
    private static final long MAX_SHARE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final long BUSY_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private final SocketAddress address;
    private final SocketSetup setup;
    private final Resolver resolver;
    private final ArrayDeque<SocketAddress> untried = new ArrayDeque<>(2);
    private @Nullable Throwable firstFailure;
    private @Nullable PoolTask<?> lookup;
    private @Nullable Connection socket;

    /** Creates an opening whose timeout covers the look-up and every address. */
    public SocketConnector(
            EventLoop loop, SocketAddress address, SocketSetup setup, Duration timeout, Resolver resolver) {
        super(loop, timeout);
        this.address = Arguments.present(address, "address");
        this.setup = Arguments.present(setup, "setup");
        this.resolver = resolver;
    }

    @Override
    public void run(Runnable work) {
        loop().post(() -> lookUp(work));
    }

    @Override
    public void answered(@Nullable List<InetAddress> found, @Nullable Throwable failure) {
        loop().post(() -> resolved(found, failure));
    }

    @Override
    protected String kind() {
        return "the connect to " + address;
    }

    @Override
    protected void begin() {
        if (address instanceof InetSocketAddress name && name.isUnresolved()) {
            resolver.ask(name.getHostString(), this);
        } else {
            connect(address);
        }
    }

    @Override
    protected void abandon() {
        if (lookup != null) {
            lookup.abandon();
        }
        if (address instanceof InetSocketAddress name && name.isUnresolved()) {
            resolver.cancel(name.getHostString(), this);
        }
        if (socket != null) {
            socket.close();
        }
    }

    private void lookUp(Runnable work) {
        if (!isPending()) {
            return;
        }
        try {
            lookup = PoolTask.start(loop(), Executors.callable(work, true), unwanted -> {}, (ran, refusal) -> {
                if (refusal != null) {
                    fail(refusal);
                }
            });
        } catch (ReactorException e) {
            fail(e);
        }
    }

    private void resolved(@Nullable List<InetAddress> found, @Nullable Throwable failure) {
        if (found == null) {
            fail(failure);
        } else {
            int port = ((InetSocketAddress) address).getPort();
            found.forEach(host -> untried.add(new InetSocketAddress(host, port)));
            connect(untried.remove());
        }
    }

    private void connect(SocketAddress peer) {
        if (!isPending()) {
            return;
        }
        Connection fresh = new Connection(loop(), peer instanceof InetSocketAddress);
        socket = fresh;
        Connect connect = new Connect(fresh, peer);
        try {
            SocketCalls.open(fresh, peer, setup);
            connect.start(fresh.writes, untried.isEmpty() ? Deadlines.NONE : endOfShare(), connect);
        } catch (IOException | RuntimeException e) {
            connect.done(null, e);
        }
    }

    private long endOfShare() {
        long now = System.nanoTime();
        long share = deadline == Deadlines.NONE ? MAX_SHARE_NANOS : (deadline - now) / (untried.size() + 1);
        return now + Math.max(MIN_SHARE_NANOS, Math.min(share, MAX_SHARE_NANOS));
    }

    private void next(Throwable failure) {
        if (failure instanceof ReactorException refusal && refusal.code() != ErrorCode.TIMEOUT) {
            fail(failure);
            return;
        }
        if (firstFailure == null && failure instanceof IOException) {
            firstFailure = failure;
        } else if (firstFailure != null) {
            firstFailure.addSuppressed(failure);
        }
        if (untried.isEmpty()) {
            fail(Objects.requireNonNullElse(firstFailure, failure));
        } else {
            connect(untried.remove());
        }
    }

    private final class Connect extends SingleOperation<Connection, Connection> implements Callback<Connection> {
        private final Connection connection;
        private final SocketAddress peer;
        private boolean backlogFull;

        Connect(Connection connection, SocketAddress peer) {
            this.connection = connection;
            this.peer = peer;
        }

        @Override
        public void done(@Nullable Connection connected, @Nullable Throwable failure) {
            if (failure == null) {
                succeed(connection);
                return;
            }
            connection.close();
            if (backlogFull) {
                retryAfter(BUSY_PAUSE_NANOS, () -> connect(peer));
            } else if (isPending()) {
                next(failure);
            }
        }

        @Override
        protected long submit(CallQueue queue) throws IOException {
            return queue.reactor().connect(connection.registration(), peer, queue);
        }

        @Override
        protected Connection result(Event event) throws IOException {
            OwnedHandle handle = connection.registration().handle();
            ((NativeHandle) handle).name(peer);
            // The system may have put its own address in place of a wildcard.
            connection.identify(handle);
            return connection;
        }

        @Override
        protected Connection value(Connection result) {
            return result;
        }

        @Override
        protected Throwable failure(Event event, Throwable failure) {
            // Where a blocking connect would wait for a Unix listener's queue, Linux has no readiness to wait for.
            OsError error = event.osError();
            backlogFull = peer instanceof UnixDomainSocketAddress
                    && error != null
                    && error.name().equals("EAGAIN");
            return failure;
        }

        @Override
        protected boolean isRepeatable() {
            return false;
        }
    }
}
