package io.sluice.streams.net;

import io.sluice.api.Event;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.api.Sockets;
import io.sluice.loop.EventLoop;
import io.sluice.spi.NativeHandle;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.FastPath;
import io.sluice.streams.transfer.HandleStreamChannel;
import io.sluice.streams.transfer.KernelWrite;
import io.sluice.streams.transfer.ReadQueue;
import io.sluice.streams.transfer.WriteQueue;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A connected stream socket.
 *
 * <p>Input that is unread at a close, or comes after it, makes the system reset the connection and drop what it has yet
 * to send. So a socket that has written stays open, and discards its input, until the peer has acknowledged everything or
 * has ended its own output.
 */
public final class Connection extends HandleStreamChannel {
    /** A Unix client mostly has no address, so the listener's path tells more. */
    private record UnnamedPeer(SocketAddress peer, SocketAddress local) {
        @Override
        public String toString() {
            return "a client of " + local;
        }
    }

    /** A peer that sends this much after the last write is not waiting for it, and must learn of the close. */
    private static final long FLOOD_BYTES = 1 << 20;

    private final boolean tcp;

    /** While a copy into this socket runs, its output is unfinished between two writes too. */
    private short copies;

    /** Creates a closed TCP or Unix socket. */
    public Connection(EventLoop loop, boolean tcp) {
        super(loop);
        this.tcp = tcp;
    }

    /** Returns the peer's address, which stays known after the peer has gone and after the close. Any thread. */
    public SocketAddress remoteAddress() throws IOException {
        Object name = name();
        if (name instanceof UnnamedPeer client) {
            return client.peer();
        }
        return name instanceof SocketAddress peer ? peer : SocketCalls.remoteAddress(this);
    }

    /** Asks the system whether the socket still has its peer. Any thread. */
    public boolean isConnected() {
        try {
            return withHandle(
                    handle -> sockets().remoteAddress(handle) != null && (tcp || !((NativeHandle) handle).hasHungUp()));
        } catch (IOException | ReactorException closed) {
            return false;
        }
    }

    @Override
    public boolean deliversNothing() {
        try {
            return sockets().getOption(handle(), StandardSocketOptions.SO_LINGER) == 0;
        } catch (IOException broken) {
            return false;
        }
    }

    @Override
    public boolean isInMidCopy() {
        return tcp && copies != 0;
    }

    @Override
    public boolean lingers() {
        if (!writes.hasWritten() || reads.hasEnded()) {
            return false;
        }
        try {
            long unsent = tcp ? unsent() : 0;
            boolean inDoubt = unsent < 0 || (unsent == 0 && ((NativeHandle) handle()).available() > 0);
            return unsent > 0 || (inDoubt && closing().discardedBytes() < FLOOD_BYTES);
        } catch (ClosedChannelException e) {
            return false;
        }
    }

    @Override
    public void beginLinger() {
        try {
            sockets().shutdownOutput(handle());
        } catch (IOException reset) {
            // The read that discards the input meets that too.
        }
    }

    /** The end of the output counts as one byte. */
    @Override
    public boolean isUndelivered() {
        return tcp && unsent() > 1;
    }

    @Override
    public long unsent() {
        try {
            return sockets().unsent(handle()).orElse(-1);
        } catch (IOException broken) {
            return 0;
        }
    }

    /** A connection holds nothing that another socket could take, so its close need not wait for the kernel. */
    @Override
    public void closeHandle(Reactor reactor, @Nullable Registration registration, boolean cut) {
        if (registration == null) {
            return;
        }
        try {
            if (cut && tcp) {
                sockets().setOption(registration.handle(), StandardSocketOptions.SO_LINGER, 0);
            }
        } catch (IOException resetAlready) {
            // The peer has its reset.
        }
        ((NativeHandle) registration.handle()).setWriting(false);
        reactor.deregister(registration);
    }

    @Override
    protected String kind() {
        return tcp ? "TCP stream" : "Unix stream";
    }

    @Override
    public String toString() {
        Object peer = name();
        return peer == null ? kind() : kind() + " to " + peer;
    }

    @Override
    protected void check(OwnedHandle handle) {
        require(OwnedHandle.Type.STREAM_SOCKET, handle, "a STREAM_SOCKET");
    }

    @Override
    protected void assigned(OwnedHandle handle) {
        super.assigned(handle);
        identify(handle);
    }

    /**
     * The system reports a reset once, so after a write has had that report a read meets what looks like a clean end. A
     * broken pipe is no SocketException: that peer had ended its output in good order.
     */
    @Override
    protected void writeEnded(WriteQueue queue, Event event) {
        Throwable failure = event.failure();
        if (failure instanceof IOException && isCurrent(event)) {
            failure = Objects.requireNonNullElse(failureOnFastPath(writes, true), failure);
            if (failure instanceof SocketException reset) {
                reads.failAtEnd(reset);
            }
        }
        if (isCurrent(event)) {
            noteResetInKernelWrite();
        }
        queue.sent(event.result(), failure);
    }

    /** A transfer on either fast path may have had the report, too. */
    @Override
    protected void readEnded(ReadQueue queue, Event event) {
        if (event.result() == Event.END_OF_STREAM && isCurrent(event)) {
            IOException failure = failureOnFastPath(reads, true);
            if (failure != null) {
                queue.received(event, 0, failure);
                return;
            }
            noteResetInKernelWrite();
            if (failureOnFastPath(writes, false) instanceof SocketException reset) {
                reads.failAtEnd(reset);
            }
        }
        super.readEnded(queue, event);
    }

    @Override
    protected boolean takesKernelWrite(boolean live) {
        return live;
    }

    @Override
    protected boolean splices() {
        NativeHandle socket = heldHandle();
        return tcp && isLive() && socket != null && socket.takesCopies();
    }

    @Override
    protected boolean hasFastPath() {
        return true;
    }

    @Override
    protected void postCancel(Runnable cancel) {
        reads.postCancel(cancel);
    }

    @Override
    protected void write(WriteQueue queue) throws IOException {
        ((NativeHandle) handle()).setWriting(tcp);
        super.write(queue);
    }

    @Override
    protected void callEnding(CallQueue queue) {
        if (queue == writes) {
            noteUnfinishedOutput();
        }
    }

    @Override
    protected void countCopies(int change) {
        copies = (short) (copies + change);
        noteUnfinishedOutput();
    }

    @Override
    protected void released(OwnedHandle handle) {
        ((NativeHandle) handle).setWriting(false);
    }

    @Override
    protected boolean isDuplex() {
        return true;
    }

    @Override
    protected void discarded(long bytes) {
        if (isClosing()) {
            closing().discarded(bytes);
            if (unsent() < 0) {
                // That the peer is alive is all that this system tells.
                progressed();
            }
        }
    }

    @Override
    protected void discardFailed(IOException failure) {
        if (isUndelivered()) {
            closing().fail(failure);
        }
    }

    /** Has the handle remember its peer, which the system forgets at a reset. */
    void identify(OwnedHandle handle) {
        NativeHandle socket = (NativeHandle) handle;
        try {
            SocketAddress peer = sockets().remoteAddress(socket);
            peer = peer != null ? peer : socket.formerPeer();
            if (peer instanceof UnixDomainSocketAddress unix
                    && unix.getPath().toString().isEmpty()) {
                socket.name(new UnnamedPeer(peer, sockets().localAddress(socket)));
            } else if (peer != null) {
                socket.name(peer);
            }
        } catch (IOException | ReactorException ofAnotherFamily) {
            // It goes by its number.
        }
    }

    private static @Nullable IOException failureOnFastPath(CallQueue queue, boolean forget) {
        FastPath path = FastPath.of(queue);
        return path == null ? null : path.failure(forget);
    }

    /** {@code sendfile} takes the report of a reset and drops it, if it has moved any bytes by then. */
    private void noteResetInKernelWrite() {
        if (!writes.isIdle() && writes.current() instanceof KernelWrite && tcp && !isConnected()) {
            noteReset();
        }
    }

    private void noteUnfinishedOutput() {
        NativeHandle socket = heldHandle();
        if (socket != null && !writes.hasLiveCalls()) {
            socket.setWriting(isInMidCopy() || (tcp && writes.wasCutShort()));
        }
    }

    private OwnedHandle handle() throws ClosedChannelException {
        return outputRegistration().handle();
    }

    private Sockets sockets() {
        return SocketCalls.sockets(this);
    }
}
