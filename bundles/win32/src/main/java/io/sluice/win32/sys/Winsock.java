package io.sluice.win32.sys;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The functions of ws2_32.dll, as they are. Winsock is started once and stays so, as it does in the JDK. */
public final class Winsock {
    static {
        NativeAccess.bind(Winsock.class, "ws2_32");
        // If this fails, each later call says so with WSANOTINITIALISED.
        WSAStartup((short) Win.WINSOCK_VERSION, new byte[Layout.WSADATA]);
    }

    private Winsock() {}

    /** Opens a socket that does overlapped I/O and that no child process inherits. */
    public static long open(int family, int type) {
        return NativeAccess.handleOf(
                WSASocketW(family, type, 0, 0, 0, Win.WSA_FLAG_OVERLAPPED | Win.WSA_FLAG_NO_HANDLE_INHERIT));
    }

    public static int setOption(long socket, int level, int name, int value) {
        byte[] bytes = Block.onHeap(Integer.BYTES).putInt(value).array();
        return NativeAccess.socketErrorOf(setsockopt(socket, level, name, bytes, bytes.length));
    }

    public static int getOption(long socket, int level, int name, ByteBuffer value) {
        byte[] bytes = new byte[value.capacity()];
        int error = NativeAccess.socketErrorOf(getsockopt(socket, level, name, bytes, new int[] {bytes.length}));
        value.put(0, bytes);
        return error;
    }

    /** Makes a control call whose answer is a handle or a pointer. */
    public static long query(long socket, int code, byte @Nullable [] question) {
        long[] answer = new long[1];
        int length = question == null ? 0 : question.length;
        int error = NativeAccess.socketErrorOf(
                WSAIoctl(socket, code, question, length, answer, Long.BYTES, new int[1], 0, 0));
        return error == 0 ? answer[0] : -error;
    }

    /** Chooses whether a closed port at a datagram's destination fails the next receive. */
    public static void reportClosedPorts(long socket, boolean report) {
        setSwitch(socket, Win.SIO_UDP_CONNRESET, report);
    }

    /** Keeps a datagram that ran out of hops from failing the next receive. */
    public static void ignoreExpiredDatagrams(long socket) {
        setSwitch(socket, Win.SIO_UDP_NETRESET, false);
    }

    private static void setSwitch(long socket, int code, boolean on) {
        byte[] value = Block.onHeap(Integer.BYTES).putInt(on ? 1 : 0).array();
        WSAIoctl(socket, code, value, value.length, null, 0, new int[1], 0, 0);
    }

    static native int WSAStartup(short version, byte[] data);

    static native long WSASocketW(int family, int type, int protocol, long information, int group, int flags);

    public static native int closesocket(long socket);

    public static native int bind(long socket, byte[] address, int length);

    public static native int listen(long socket, int backlog);

    public static native long accept(long socket, byte[] address, int[] length);

    public static native int connect(long socket, byte[] address, int length);

    public static native int shutdown(long socket, int how);

    public static native int getsockname(long socket, byte[] address, int[] length);

    public static native int getpeername(long socket, byte[] address, int[] length);

    static native int getsockopt(long socket, int level, int name, byte[] value, int[] length);

    public static native int setsockopt(long socket, int level, int name, byte @Nullable [] value, int length);

    public static native int ioctlsocket(long socket, int command, int[] value);

    static native int WSAIoctl(
            long socket,
            int code,
            byte @Nullable [] input,
            int inputLength,
            long @Nullable [] output,
            int room,
            int[] length,
            long overlapped,
            long routine);

    public static native int WSARecv(
            long socket, long vectors, int count, long moved, long flags, long overlapped, long routine);

    public static native int WSARecvFrom(
            long socket,
            long vectors,
            int count,
            long moved,
            long flags,
            long sender,
            long senderLength,
            long overlapped,
            long routine);

    public static native int WSASend(
            long socket, long vectors, int count, long moved, int flags, long overlapped, long routine);

    public static native int WSASendTo(
            long socket,
            long vectors,
            int count,
            long moved,
            int flags,
            long address,
            int addressLength,
            long overlapped,
            long routine);

    public static native int WSAGetOverlappedResult(long socket, long overlapped, int[] bytes, int wait, int[] flags);
}
