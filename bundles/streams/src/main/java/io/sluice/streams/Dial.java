package io.sluice.streams;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.OsError;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Connects a new socket stream: has the name looked up if need be, and tries each address in turn.
 *
 * @param <S> the kind of stream
 */
final class Dial<S extends SocketStream> extends Attempt<S> implements Resolver.Asker {
    /** Enough for a handshake whose first packet was lost. */
    private static final long MIN_SHARE_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** An address that drops packets must not hold the next ones up for the minutes that the system would take. */
    private static final long MAX_SHARE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final Duration BUSY_PAUSE = Duration.ofMillis(5);

    private final Function<EventLoop, S> streams;
    private final SocketAddress address;
    private final SocketSetup setup;
    private final Resolver resolver;
    private final ArrayDeque<SocketAddress> untried = new ArrayDeque<>(2);
    private @Nullable Throwable firstFailure;
    private @Nullable Errand<?> lookup;
    private @Nullable S stream;

    Dial(EventLoop loop, Function<EventLoop, S> streams, SocketAddress address, SocketSetup setup, Duration timeout) {
        this(loop, streams, address, setup, timeout, Resolver.SYSTEM);
    }

    Dial(
            EventLoop loop,
            Function<EventLoop, S> streams,
            SocketAddress address,
            SocketSetup setup,
            Duration timeout,
            Resolver resolver) {
        super(loop, timeout);
        this.resolver = resolver;
        this.streams = streams;
        this.address = Arguments.present(address, "address");
        this.setup = Arguments.present(setup, "setup");
    }

    @Override
    void begin() {
        if (address instanceof InetSocketAddress name && name.isUnresolved()) {
            resolver.ask(name.getHostString(), this);
        } else {
            connect(address);
        }
    }

    @Override
    void abandon() {
        if (lookup != null) {
            lookup.abandon();
        }
        if (address instanceof InetSocketAddress name && name.isUnresolved()) {
            resolver.withdraw(name.getHostString(), this);
        }
        if (stream != null) {
            stream.close();
        }
    }

    @Override
    String overdue() {
        return "no connection to " + address + " was made in time";
    }

    @Override
    public void run(Runnable work) {
        loop().post(() -> submit(work));
    }

    @Override
    public void answered(@Nullable List<InetAddress> found, @Nullable Throwable failure) {
        loop().post(() -> resolved(found, failure));
    }

    private void submit(Runnable work) {
        if (!isPending()) {
            return;
        }
        try {
            lookup = Errand.start(loop(), Executors.callable(work, true), unwanted -> {}, (ran, refusal) -> {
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
        Connect connect = new Connect(streams.apply(loop()), peer);
        stream = connect.socket;
        try {
            connect.socket.output.request(connect, untried.isEmpty() ? Lane.NO_DEADLINE : endOfShare(), connect);
        } catch (ReactorException e) {
            fail(e);
        }
    }

    private long endOfShare() {
        long now = System.nanoTime();
        long share = deadlineNanos == Lane.NO_DEADLINE ? MAX_SHARE_NANOS : (deadlineNanos - now) / (untried.size() + 1);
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

    private final class Connect implements Verb<S>, Callback<S> {
        private final S socket;
        private final SocketAddress peer;
        private boolean backlogFull;

        Connect(S socket, SocketAddress peer) {
            this.socket = socket;
            this.peer = peer;
        }

        @Override
        public long submit(Reactor reactor, Lane lane) throws IOException {
            SocketCalls.open(socket, peer, setup);
            return reactor.connect(socket.registration(), peer, lane);
        }

        @Override
        public S result(Event event) {
            return socket;
        }

        @Override
        public void failed(Event event) {
            // Where a blocking connect would wait for a Unix listener's queue, Linux has no readiness to wait for.
            OsError error = event.osError();
            backlogFull = peer instanceof UnixDomainSocketAddress
                    && error != null
                    && error.name().equals("EAGAIN");
        }

        @Override
        public void done(@Nullable S connected, @Nullable Throwable failure) {
            if (failure == null) {
                succeed(socket);
                return;
            }
            socket.close();
            if (backlogFull && isPending()) {
                connectAfterPause();
            } else if (isPending()) {
                next(failure);
            }
        }

        private void connectAfterPause() {
            try {
                loop().registerTimer(System.nanoTime() + BUSY_PAUSE.toNanos(), () -> connect(peer));
            } catch (ReactorException e) {
                fail(e);
            }
        }
    }
}
