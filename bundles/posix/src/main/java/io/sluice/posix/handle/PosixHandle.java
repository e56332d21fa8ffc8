package io.sluice.posix.handle;

import static io.sluice.posix.sys.NativeAccess.result;

import io.sluice.api.Interest;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.internal.Log;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.Libc;
import io.sluice.posix.sys.PollArray;
import io.sluice.spi.DatagramTransfers;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Operation;
import io.sluice.spi.SocketTransfers;
import io.sluice.spi.Splicer;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A descriptor, with what Sluice has learnt about it. That state is kept here so that it outlives any driver. */
public final class PosixHandle extends NativeHandle {
    private static final Log LOG = new Log("io.sluice.posix");
    private static final int UNKNOWN = -1;

    private boolean nonBlocking;
    private boolean shared;
    private boolean mayLinger;
    private boolean serial;
    private byte family = UNKNOWN;
    private byte cached = UNKNOWN;
    private Peer.@Nullable Pair peers;
    private long connectId;
    private boolean connectResumed;

    public PosixHandle(int fd, Type type, boolean borrowed) {
        super(fd, type, borrowed);
    }

    /** Wraps a socket that was created with {@link Descriptors#SOCKET_FLAGS}. */
    static PosixHandle ofSocket(int fd, Type type, int family) {
        PosixHandle socket = new PosixHandle(fd, type, false);
        socket.nonBlocking = true;
        socket.family = (byte) family;
        return socket;
    }

    /** Returns the handle as what it is, or throws {@code reactor.invalid} if another platform made it. */
    public static PosixHandle of(OwnedHandle handle) {
        if (Arguments.present(handle, "the handle") instanceof PosixHandle posix) {
            return posix;
        }
        throw Arguments.invalid(handle + " is not a POSIX descriptor");
    }

    /** Returns the descriptor with no check. */
    public int fd() {
        return (int) raw();
    }

    @Override
    public long perform(Operation operation) {
        return BlockingTransfer.perform(fd(), operation);
    }

    /** No flag keeps {@code sendfile} or {@code splice} from waiting for a socket. */
    @Override
    public boolean takesCopies() {
        return Abi.current().has("SYS_sendfile") && (type() == Type.FILE || nonBlocking);
    }

    @Override
    public long copyFrom(NativeHandle file, long position, int count, long ownPosition) {
        return BlockingTransfer.copy((int) file.raw(), position, count, this, ownPosition);
    }

    @Override
    public @Nullable Splicer newSplicer() {
        return takesCopies() ? LinuxSplicer.open(fd()) : null;
    }

    @Override
    public OsError error(int code) {
        return Errno.describe(code);
    }

    @Override
    public int available() {
        return Math.max(0, Descriptors.available(fd()));
    }

    @Override
    public @Nullable SocketTransfers newTransfers() {
        return Abi.current().system().equals("linux") ? new LinuxSocketTransfers(fd()) : null;
    }

    @Override
    public @Nullable DatagramTransfers newDatagramTransfers() {
        return Abi.current().has("SYS_sendmmsg") ? new LinuxDatagrams(this) : null;
    }

    @Override
    public boolean carriesMessages() {
        return type().isSocket() && !Descriptors.isByteStream(fd());
    }

    @Override
    public @Nullable SocketAddress formerPeer() {
        return PosixSockets.formerPeer(this);
    }

    /** Linux names the peer of a Unix socket after that has closed. On macOS a hang-up speaks of one direction. */
    @Override
    public boolean hasHungUp() {
        return Abi.current().system().equals("linux")
                && PollArray.probe(fd(), Interest.READ).includesAny(Interest.HANGUP);
    }

    @Override
    protected void closeNative() {
        if (type() == Type.DEVICE) {
            PosixSerialLines.close(fd(), serial);
            return;
        }
        if (mayLinger) {
            SocketOptions.stopLingering(fd());
        }
        int result = result(Libc.close(fd()));
        if (result < 0 && result != -Errno.EINTR && type() == Type.FILE) {
            // NFS can keep a write's failure until now.
            LOG.warn("closing " + this + " failed, so what was written since its last sync may be lost: "
                    + Errno.describe(-result));
        }
    }

    public Peer.Pair peers() {
        if (peers == null) {
            peers = new Peer.Pair(new Peer(), new Peer());
        }
        return peers;
    }

    /** Wraps a socket that this listener accepted with {@link Descriptors#SOCKET_FLAGS}. */
    public PosixHandle accepted(int fd) {
        PosixHandle socket = ofSocket(fd, type(), family);
        socket.mayLinger = mayLinger;
        return socket;
    }

    /** Sets {@code O_NONBLOCK} the first time. */
    public int makeNonBlocking() {
        int result = nonBlocking ? 0 : Descriptors.setNonBlocking(fd(), true);
        nonBlocking = result >= 0;
        return result;
    }

    /** Records that the open file description is a standard stream's. */
    public void markShared() {
        shared = true;
    }

    /** Tells whether {@code System.out} or the parent process may depend on the description's flags. */
    public boolean isShared() {
        return shared;
    }

    /** Records that a socket may have a linger time. That stands, since a listener's queue keeps an earlier setting. */
    public void markLingering() {
        mayLinger = true;
    }

    /** Records that this is used as a serial port. */
    void markSerial() {
        serial = true;
    }

    /** Records whether a file can be read from the page cache by a call that never waits. */
    public void setCached(boolean readable) {
        cached = (byte) (readable ? 1 : 0);
    }

    /** Tells whether {@link #setCached} has been called. */
    public boolean isCachingKnown() {
        return cached != UNKNOWN;
    }

    /** Returns what {@link #setCached} last said. */
    public boolean isCached() {
        return cached == 1;
    }

    /** Returns a socket's address family. */
    public int family() {
        if (family == UNKNOWN) {
            family = (byte) PosixSockets.familyOf(this);
        }
        return family;
    }

    /** Records an attempt at a connect operation, or with 0 that it is over. */
    public void connecting(long operationId) {
        connectResumed = operationId != 0 && operationId == connectId;
        connectId = operationId;
    }

    /** Tells whether the connect in hand was attempted before, by any driver. */
    public boolean isConnectResumed() {
        return connectResumed;
    }
}
