package io.sluice.relay;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Sockets;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.streams.Callback;
import io.sluice.streams.IoObject;
import io.sluice.streams.Listener;
import java.io.IOException;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Accepts a relay's clients, on the listener's loop. */
final class Acceptor implements Callback<OwnedHandle> {
    private static final DescriptorReserve RESERVE = DescriptorReserve.SHARED;

    private final Relay relay;
    private final EventLoopGroup group;
    private final Entrance entrance;
    private final String address;
    private final AtomicBoolean lost = new AtomicBoolean();
    private volatile Listener<?> listener;
    private volatile boolean closed;

    /** Listens, or throws and leaves nothing open. */
    Acceptor(Relay relay, EventLoopGroup group, Entrance entrance) throws IOException {
        this.relay = relay;
        this.group = group;
        this.entrance = entrance;
        this.listener = listenWhereThereIsRoom();
        this.address = entrance.describe(listener);
    }

    Entrance entrance() {
        return entrance;
    }

    String address() {
        return address;
    }

    /** Tells whether the listener has ended with its loop. */
    boolean isLost() {
        return lost.get();
    }

    void start() {
        RESERVE.retain(sockets());
        if (!listener.loop().post(this::accept)) {
            accept();
        }
    }

    /** Stops listening. Once, after {@link #start}, from any thread. */
    void close() {
        closed = true;
        RESERVE.release();
        listener.close();
    }

    @Override
    public void done(@Nullable OwnedHandle client, @Nullable Throwable failure) {
        if (client == null) {
            recover(failure);
            return;
        }
        try {
            admit(client);
            if (listener.loop().isRetired()) {
                move();
            }
        } finally {
            accept();
        }
    }

    private void admit(OwnedHandle client) {
        if (RESERVE.refill(sockets())) {
            relay.admit(client, listener);
        } else {
            client.close();
            RESERVE.refill(sockets());
            relay.turnedAway("the process is out of descriptors; raise its limit");
        }
    }

    private Listener<?> listenWhereThereIsRoom() throws IOException {
        for (Iterator<EventLoop> loops = Relay.inTurn(group); ; ) {
            try {
                return entrance.listen(loops.next());
            } catch (ReactorException e) {
                if ((e.code() != ErrorCode.LIMIT && e.code() != ErrorCode.CANCELLED) || !loops.hasNext()) {
                    throw e;
                }
            }
        }
    }

    private void accept() {
        try {
            if (isListening()) {
                listener.acceptHandle(IoObject.FOREVER, this);
            }
        } catch (ReactorException e) {
            acceptSoon();
        } catch (RuntimeException | Error e) {
            acceptSoon();
            throw e;
        }
    }

    /** Tells the relay, once, if the listener has ended although nobody closed it. */
    private boolean isListening() {
        boolean listening = listener.isOpen() && listener.loop().isOpen();
        if (!listening && !closed && !lost.getAndSet(true)) {
            relay.listenerLost();
        }
        return listening;
    }

    private void recover(@Nullable Throwable failure) {
        if (!isListening()) {
            return;
        }
        if (failure instanceof ReactorException refusal && refusal.code() == ErrorCode.LIMIT && RESERVE.spend()) {
            accept();
        } else {
            acceptSoon();
            relay.complain("cannot accept for now", failure);
        }
    }

    private void acceptSoon() {
        Delay.after(listener.loop(), Delay.RETRY, this::accept);
        if (!listener.loop().isOpen()) {
            accept();
        }
    }

    /** Takes the listening socket to a current loop, so that the retired one can end. */
    private void move() {
        Listener<?> old = listener;
        if (!old.isOpen() || !old.loop().isOpen()) {
            return;
        }
        Listener<?> moved = entrance.newListener(group.next());
        try (OwnedHandle socket = old.release()) {
            try {
                moved.assign(socket);
                listener = moved;
            } catch (ReactorException e) {
                old.assign(socket);
            }
        }
        if (closed) {
            listener.close();
        }
    }

    private Sockets sockets() {
        return listener.loop().handles().sockets();
    }
}
