package io.sluice.win32;

import static io.sluice.win32.sys.NativeAccess.socketErrorOf;

import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.spi.Operation;
import io.sluice.win32.sys.Addresses;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Extension;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.NativeAccess;
import io.sluice.win32.sys.Win;
import io.sluice.win32.sys.Winsock;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** Starts Winsock's transfers, accepts and connects for one driver. Winsock copies the vectors before it returns. */
public final class SocketCalls {

    /** What {@link #send} returns when the socket has no room. */
    public static final long NO_ROOM = -WinError.WSAEWOULDBLOCK.code;

    /** Windows copies all of a send into kernel memory if it has room for any of it, so a send is cut to this. */
    private static final int MAX_SEND_BYTES = 256 * 1024;

    private static final int MAX_VECTORS = 1024;
    private static final int MOVED = MAX_VECTORS * Layout.VECTOR;
    private static final int DESTINATION = MOVED + Long.BYTES;

    private final Block scratch = new Block(DESTINATION + Layout.IPV6);

    /** Allocates the memory for the vectors, and calls nothing yet. */
    public SocketCalls() {}

    /** Starts an overlapped read, or the receive of a datagram with its sender. */
    public int receive(Operation operation, Request request) {
        int error = startReceiving(operation, request);
        WinHandle socket = WinHandle.of(operation);
        // Elsewhere a datagram socket can wait for input before its first send has bound it.
        boolean unbound = error == WinError.WSAEINVAL.code && socket.type() == OwnedHandle.Type.DATAGRAM_SOCKET;
        return unbound && bindAnywhere(socket) == 0 ? startReceiving(operation, request) : error;
    }

    private int startReceiving(Operation operation, Request request) {
        int count = request.bufferCount(operation);
        for (int i = 0; i < count; i++) {
            putVector(i, request.bufferAddress(operation, i), request.bufferLength(operation, i));
        }
        long socket = WinHandle.of(operation).raw();
        long flags = request.address + Request.FLAGS;
        if (operation.kind() == OperationKind.READ) {
            return socketErrorOf(Winsock.WSARecv(socket, scratch.address, count, 0, flags, request.address, 0));
        }
        request.memory.putInt(Request.SENDER_LENGTH, request.data.capacity());
        long sender = request.address + Request.DATA;
        long senderLength = request.address + Request.SENDER_LENGTH;
        return socketErrorOf(Winsock.WSARecvFrom(
                socket, scratch.address, count, 0, flags, sender, senderLength, request.address, 0));
    }

    /** Sends what the socket has room for, without waiting, and returns how much that was. */
    public long send(Operation operation) {
        WinHandle socket = WinHandle.of(operation);
        int room = socket.type() == OwnedHandle.Type.STREAM_SOCKET ? MAX_SEND_BYTES : Integer.MAX_VALUE;
        int count = 0;
        for (; count < operation.bufferCount() && room > 0; count++) {
            int length = Math.min(room, operation.length(count));
            putVector(count, Block.addressOf(operation.buffer(count)) + operation.offset(count), length);
            room -= length;
        }
        int error = socket.makeNonBlocking();
        long moved = scratch.address + MOVED;
        if (error == 0 && operation.address() == null) {
            error = socketErrorOf(Winsock.WSASend(socket.raw(), scratch.address, count, moved, 0, 0, 0));
        } else if (error == 0) {
            int length = putDestination(operation);
            error = socketErrorOf(Winsock.WSASendTo(
                    socket.raw(), scratch.address, count, moved, 0, scratch.address + DESTINATION, length, 0, 0));
        }
        return error == 0 ? scratch.bytes.getInt(MOVED) : -error;
    }

    /** Opens a socket, which the request keeps, and starts accepting a connection into it. */
    public int accept(Operation operation, Request request) {
        WinHandle listener = WinHandle.of(operation);
        int family = listener.family();
        long socket = Winsock.open(family, Win.SOCK_STREAM);
        if (socket < 0) {
            return (int) -socket;
        }
        request.accepting = WinHandle.ofSocket(socket, OwnedHandle.Type.STREAM_SOCKET, family);
        return Extension.WSAID_ACCEPTEX.call(
                listener.raw(),
                socket,
                request.address + Request.DATA,
                0,
                Request.ACCEPT_ROOM,
                Request.ACCEPT_ROOM,
                scratch.address + MOVED,
                request.address);
    }

    /** Starts connecting a stream socket. */
    public int connect(Operation operation, Request request) {
        WinHandle socket = WinHandle.of(operation);
        byte[] peer = Addresses.encodePeer(operation.address(), socket.family());
        request.data.put(0, peer);
        // ConnectEx takes only a bound socket, and WSAEINVAL says that it is one already.
        int error = bindAnywhere(socket);
        if (error != 0 && error != WinError.WSAEINVAL.code) {
            return error;
        }
        return Extension.WSAID_CONNECTEX.call(
                socket.raw(), request.address + Request.DATA, peer.length, 0L, 0, 0L, request.address);
    }

    /** Gives a datagram socket its peer, which takes no time. */
    public int associate(Operation operation) {
        return associate(WinHandle.of(operation), operation.address());
    }

    public static int associate(WinHandle socket, @Nullable SocketAddress address) {
        byte[] peer = Addresses.encodePeer(address, socket.family());
        int error = socketErrorOf(Winsock.connect(socket.raw(), peer, peer.length));
        if (error == 0) {
            Winsock.reportClosedPorts(socket.raw(), true);
        }
        return error;
    }

    /** Finishes an accept. Until then the socket has neither its addresses nor the listener's options. */
    static int accepted(WinHandle listener, WinHandle socket) {
        socket.mayLinger = listener.mayLinger;
        byte[] value = Block.onHeap(Long.BYTES).putLong(listener.raw()).array();
        return socketErrorOf(
                Winsock.setsockopt(socket.raw(), Win.SOL_SOCKET, Win.SO_UPDATE_ACCEPT_CONTEXT, value, value.length));
    }

    /** Finishes a connect. Until then the socket can neither name its peer nor be shut down. */
    static int connected(WinHandle socket) {
        return socketErrorOf(Winsock.setsockopt(socket.raw(), Win.SOL_SOCKET, Win.SO_UPDATE_CONNECT_CONTEXT, null, 0));
    }

    /** Returns Winsock's own code for a call that has failed, which says more than the general one. */
    static int errorOf(WinHandle socket, Request request) {
        return NativeAccess.errorOf(
                Winsock.WSAGetOverlappedResult(socket.raw(), request.address, new int[1], 0, new int[1]));
    }

    private static int bindAnywhere(WinHandle socket) {
        byte[] any = Addresses.wildcard(socket.family());
        return socketErrorOf(Winsock.bind(socket.raw(), any, any.length));
    }

    private int putDestination(Operation operation) {
        byte[] peer = Addresses.encodePeer(
                operation.address(), WinHandle.of(operation).family());
        scratch.bytes.put(DESTINATION, peer);
        return peer.length;
    }

    private void putVector(int index, long address, int length) {
        scratch.bytes
                .putInt(index * Layout.VECTOR + Layout.VECTOR_LENGTH, length)
                .putLong(index * Layout.VECTOR + Layout.VECTOR_ADDRESS, address);
    }
}
