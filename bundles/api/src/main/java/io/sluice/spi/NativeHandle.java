package io.sluice.spi;

import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The ownership of one native handle, which a platform completes with its system calls.
 *
 * <pre>
 * from      call            to
 * CALLER    claim           REACTOR
 * CALLER    close, release  ENDED
 * REACTOR   unclaim         CALLER
 * REACTOR   closeClaimed    ENDED
 * </pre>
 */
public abstract non-sealed class NativeHandle implements OwnedHandle {
    /** What {@link #copyFrom} returns if a connection takes nothing now. */
    public static final long NO_ROOM = Long.MIN_VALUE;

    private static final byte CALLER = 0;
    private static final byte REACTOR = 1;
    private static final byte ENDED = 2;

    private final long value;
    private final Type type;
    private final boolean borrowed;
    private volatile byte owner = CALLER;

    // An IPv4 peer is kept as two numbers, since the JDK's address would be a sixth of an idle connection's memory.
    private volatile @Nullable Object name;
    private int peerHost;
    private char peerPort;

    private boolean writing;

    /** Wraps an open handle that the caller owns. */
    protected NativeHandle(long value, Type type, boolean borrowed) {
        this.value = value;
        this.type = type;
        this.borrowed = borrowed;
    }

    /** Closes the native handle. Called at most once, and never for a borrowed one. */
    protected abstract void closeNative();

    /**
     * Does a positional read, a positional write or a sync on a pool worker, blocking as long as it takes. It only reads
     * the operation, and returns the bytes moved (0 at the end of the file) or the negated system error code.
     */
    public abstract long perform(Operation operation);

    /** Tells whether this file or connection has {@link #copyFrom}. */
    public boolean takesCopies() {
        return false;
    }

    /**
     * Does the work of {@link io.sluice.api.Reactor#copy} on a pool worker. It returns the bytes moved, 0 at the end of
     * the file, {@link #NO_ROOM}, or the negated system error code.
     */
    public long copyFrom(NativeHandle file, long position, int count, long ownPosition) {
        throw new UnsupportedOperationException(this + " takes no copies");
    }

    /** Returns a new splicer for this connection as the sink, or null if that would block or cost more than a copy. */
    public @Nullable Splicer newSplicer() {
        return null;
    }

    /** Describes a system error code. */
    public abstract OsError error(int code);

    /** Returns the native value with no check, for a driver that has the handle attached. */
    public final long raw() {
        return value;
    }

    /** Returns how many bytes a read would find now, or -1 if only a read can tell. */
    public int available() {
        return -1;
    }

    /** Returns the peer that a connection had before it was reset, on a system that remembers it. */
    public @Nullable SocketAddress formerPeer() {
        return null;
    }

    /** Tells whether a connection is over in both directions, on a system that still names its peer then. */
    public boolean hasHungUp() {
        return false;
    }

    /** Returns a new set of calls for a connection, if this system has them. It may throw {@code reactor.limit}. */
    public @Nullable SocketTransfers newTransfers() {
        return null;
    }

    /** Like {@link #newTransfers}, for a UDP socket. */
    public @Nullable DatagramTransfers newDatagramTransfers() {
        return null;
    }

    /** Tells whether a reactor has the handle. That does not change while the caller holds this object's monitor. */
    public final boolean isClaimed() {
        return owner == REACTOR;
    }

    /** Tells whether each write is one message, which must not be cut. */
    public boolean carriesMessages() {
        return type == Type.DATAGRAM_SOCKET;
    }

    /** Says whether a connection's output is unfinished, so that its reactor's close must reset it. Owner thread. */
    public final void setWriting(boolean unfinished) {
        writing = unfinished;
    }

    /** Returns what {@link #setWriting} last said. */
    public final boolean isWriting() {
        return writing;
    }

    /** Says what the handle leads to: a path, an address or a description. Errors and the shell show it. */
    public final void name(Object what) {
        if (what instanceof InetSocketAddress peer && peer.getAddress() instanceof Inet4Address host) {
            peerHost = ByteBuffer.wrap(host.getAddress()).getInt();
            peerPort = (char) peer.getPort();
            name = Inet4Address.class;
        } else {
            name = what;
        }
    }

    /** Returns what the handle leads to, if that has been said. It stays known after the close. */
    public final @Nullable Object name() {
        Object known = name;
        if (known != Inet4Address.class) {
            return known;
        }
        try {
            byte[] host = ByteBuffer.allocate(Integer.BYTES).putInt(peerHost).array();
            return new InetSocketAddress(InetAddress.getByAddress(host), peerPort);
        } catch (UnknownHostException e) {
            throw new AssertionError("four bytes are an IPv4 address", e);
        }
    }

    /** Moves the handle from the caller to a reactor, or throws {@code reactor.invalid}. */
    public final void claim() {
        leaveCaller(REACTOR);
    }

    /** Moves the handle from its reactor back to the caller. */
    public final void unclaim() {
        move(REACTOR, CALLER);
    }

    /** Closes the handle on behalf of its reactor. */
    public final void closeClaimed() {
        end(REACTOR);
    }

    @Override
    public final long value() {
        if (!isOpen()) {
            throw Arguments.invalid(this + " is closed");
        }
        return value;
    }

    @Override
    public final Type type() {
        return type;
    }

    @Override
    public final boolean isBorrowed() {
        return borrowed;
    }

    @Override
    public final boolean isOpen() {
        return owner != ENDED;
    }

    @Override
    public final long release() {
        leaveCaller(ENDED);
        return value;
    }

    @Override
    public final void close() {
        end(CALLER);
    }

    @Override
    public final String toString() {
        Object what = name();
        return type.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " handle " + value
                + (what == null ? "" : " (" + what + ")");
    }

    private void end(byte from) {
        if (move(from, ENDED) && !borrowed) {
            closeNative();
        }
    }

    private void leaveCaller(byte to) {
        if (!move(CALLER, to)) {
            throw Arguments.invalid(
                    this + (isOpen() ? " is registered; release its registration first" : " is closed"));
        }
    }

    private synchronized boolean move(byte from, byte to) {
        if (owner != from) {
            return false;
        }
        owner = to;
        return true;
    }
}
