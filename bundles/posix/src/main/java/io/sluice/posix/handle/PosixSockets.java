package io.sluice.posix.handle;

import static io.sluice.posix.sys.NativeAccess.result;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Sockets;
import io.sluice.internal.Arguments;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.Libc;
import io.sluice.posix.sys.PollArray;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The socket calls that never block. */
public final class PosixSockets implements Sockets {
    private static final boolean BSD = !Abi.current().system().equals("linux");

    /** Holds the largest UDP datagram and the kernel's record of it. */
    private static final int DATAGRAM_ROOM = 128 * 1024;

    private static final Set<String> NOT_BINDABLE = Set.of("EACCES", "EPERM", "ENODEV");

    @Override
    public OwnedHandle stream(StandardProtocolFamily family) throws IOException {
        return open(family, "SOCK_STREAM", OwnedHandle.Type.STREAM_SOCKET);
    }

    @Override
    public OwnedHandle datagram(StandardProtocolFamily family) throws IOException {
        return open(family, "SOCK_DGRAM", OwnedHandle.Type.DATAGRAM_SOCKET);
    }

    @Override
    public void bind(OwnedHandle handle, SocketAddress address) throws IOException {
        PosixHandle socket = socket(handle);
        Name name = new Name();
        int length = AddressCodec.CURRENT.encode(address, socket.family(), name.view);
        checkBind(result(Libc.bind(socket.fd(), name.bytes, length)), address);
    }

    @Override
    public void listen(OwnedHandle handle, SocketAddress address, int backlog) throws IOException {
        PosixHandle socket = socket(handle);
        if (socket.type() != OwnedHandle.Type.STREAM_SOCKET) {
            throw Arguments.invalid(socket + " cannot listen; bind it and receive");
        }
        Arguments.range(backlog, 0, Integer.MAX_VALUE, "backlog");
        if (address instanceof InetSocketAddress local) {
            if (BSD
                    && !getOption(socket, StandardSocketOptions.SO_REUSEPORT)
                    && WildcardListeners.cover(local, PosixSockets::tryBind)) {
                checkBind(-Abi.constant("EADDRINUSE"), address);
            }
            setOption(socket, StandardSocketOptions.SO_REUSEADDR, true);
        }
        bind(socket, address);
        Errno.orThrow(result(Libc.listen(socket.fd(), backlog)), address);
    }

    @Override
    public void connect(OwnedHandle handle, SocketAddress address) throws IOException {
        PosixHandle socket = socket(handle);
        if (socket.type() != OwnedHandle.Type.DATAGRAM_SOCKET) {
            throw Arguments.invalid(socket + " would have to wait; use Reactor.connect");
        }
        Name name = new Name();
        int length = AddressCodec.CURRENT.encodePeer(address, socket.family(), name.view);
        Errno.orThrow(result(Libc.connect(socket.fd(), name.bytes, length)), address);
    }

    @Override
    public void setMembership(OwnedHandle handle, InetAddress group, NetworkInterface device, boolean member)
            throws IOException {
        PosixHandle socket = socket(handle);
        MembershipOption option = new MembershipOption(Abi.current(), socket.family(), group, device, member);
        Errno.orThrow(
                Descriptors.setOption(socket.fd(), option.level, option.name, option.value),
                "the group " + group.getHostAddress() + " on " + device.getName());
    }

    @Override
    public void shutdownOutput(OwnedHandle handle) throws IOException {
        int fd = socket(handle).fd();
        int result = result(Libc.shutdown(fd, Abi.constant("SHUT_WR")));
        // BSD also says ENOTCONN when the output has ended already, by an earlier call or because the peer has gone.
        if (!(BSD
                && result == -Errno.ENOTCONN
                && PollArray.probe(fd, Interest.WRITE).includesAny(Interest.HANGUP))) {
            Errno.orThrow(result, handle);
        }
    }

    @Override
    public OptionalInt unsent(OwnedHandle handle) throws IOException {
        int fd = socket(handle).fd();
        Abi abi = Abi.current();
        if (!abi.has("SO_NWRITE")) {
            String request = abi.has("FIONWRITE") ? "FIONWRITE" : "TIOCOUTQ";
            return OptionalInt.of(Errno.orThrow(Descriptors.count(fd, request), handle));
        }
        int[] count = new int[1];
        Errno.orThrow(Descriptors.getOption(fd, abi.value("SOL_SOCKET"), abi.value("SO_NWRITE"), count), handle);
        return OptionalInt.of(count[0]);
    }

    @Override
    public SocketAddress localAddress(OwnedHandle handle) throws IOException {
        Name name = new Name();
        Errno.orThrow(name.readLocal(socket(handle)), handle);
        return name.decode(handle);
    }

    @Override
    public @Nullable SocketAddress remoteAddress(OwnedHandle handle) throws IOException {
        Name name = new Name();
        int result = result(Libc.getpeername(socket(handle).fd(), name.bytes, name.length));
        // macOS says EINVAL of a connection that has ended in both directions, and FreeBSD ECONNRESET of a reset one.
        if (result == -Errno.ENOTCONN || result == -Abi.constant("EINVAL") || result == -Abi.constant("ECONNRESET")) {
            return null;
        }
        Errno.orThrow(result, handle);
        return name.decode(handle);
    }

    @Override
    public <T> void setOption(OwnedHandle handle, SocketOption<T> option, T value) throws IOException {
        new SocketOptions(socket(handle), option).set(Arguments.present(value, "the option's value"));
    }

    @Override
    @SuppressWarnings("NullAway") // As in the JDK, IP_MULTICAST_IF is null until it is set.
    public <T> T getOption(OwnedHandle handle, SocketOption<T> option) throws IOException {
        Object value = new SocketOptions(socket(handle), option).get();
        return option.type().cast(value);
    }

    /** A privileged port and a scope that names no interface give errors that are otherwise about files. */
    static void checkBind(int result, SocketAddress address) throws IOException {
        if (result < 0 && address instanceof InetSocketAddress && NOT_BINDABLE.contains(Errno.name(-result))) {
            throw Errno.describe(-result, OsError.Kind.ADDRESS_UNAVAILABLE).toException(address.toString());
        }
        Errno.orThrow(result, address);
    }

    /** Asks the kernel for a socket's address family. */
    static int familyOf(PosixHandle socket) {
        Name name = new Name();
        Errno.orRefuse(name.readLocal(socket), "use " + socket + " with an address");
        return AddressCodec.CURRENT.family(name.view);
    }

    /** Linux refuses {@code getpeername} after a reset, and still answers {@code SO_PEERNAME} with the exact length. */
    static @Nullable SocketAddress formerPeer(PosixHandle socket) {
        Abi abi = Abi.current();
        Name name = new Name();
        boolean known = abi.has("SO_PEERNAME")
                && name.readLocal(socket) == 0
                && Libc.getsockopt(
                                socket.fd(), abi.value("SOL_SOCKET"), abi.value("SO_PEERNAME"), name.bytes, name.length)
                        == 0;
        return known ? AddressCodec.CURRENT.decode(name.view, name.length[0]) : null;
    }

    /** Tells whether an IP socket has yet to be given a local port. */
    public static boolean lacksPort(PosixHandle socket) {
        Name name = new Name();
        return name.readLocal(socket) == 0
                && AddressCodec.CURRENT.decode(name.view, name.length[0]) instanceof InetSocketAddress local
                && local.getPort() == 0;
    }

    private static PosixHandle open(StandardProtocolFamily family, String kind, OwnedHandle.Type type)
            throws IOException {
        int domain =
                Abi.constant("AF_" + Arguments.present(family, "the family").name());
        int fd = Errno.orThrow(Descriptors.socket(domain, Abi.constant(kind), 0), "a socket of family " + family);
        if (family == StandardProtocolFamily.INET6) {
            int result = Descriptors.setOption(fd, Abi.constant("IPPROTO_IPV6"), Abi.constant("IPV6_V6ONLY"), 0);
            if (result < 0) {
                Descriptors.close(fd);
                Errno.orThrow(result, "a socket for both IPv4 and IPv6");
            }
        }
        if (BSD && type == OwnedHandle.Type.DATAGRAM_SOCKET) {
            makeRoomForDatagrams(fd, "SO_SNDBUF");
            makeRoomForDatagrams(fd, "SO_RCVBUF");
        } else if (type == OwnedHandle.Type.DATAGRAM_SOCKET && family != StandardProtocolFamily.UNIX) {
            hearOwnGroupsOnly(fd, family);
        }
        return PosixHandle.ofSocket(fd, type, domain);
    }

    private static int tryBind(InetSocketAddress address, boolean reuse) {
        boolean ipv4 = address.getAddress() instanceof Inet4Address;
        int family = Abi.constant(ipv4 ? "AF_INET" : "AF_INET6");
        Name name = new Name();
        int length = AddressCodec.CURRENT.encode(address, family, name.view);
        int fd = Descriptors.socket(family, Abi.constant("SOCK_STREAM"), 0);
        if (fd < 0) {
            return fd;
        }
        if (!ipv4) {
            Descriptors.setOption(fd, Abi.constant("IPPROTO_IPV6"), Abi.constant("IPV6_V6ONLY"), 1);
        }
        Descriptors.setOption(fd, Abi.constant("SOL_SOCKET"), Abi.constant("SO_REUSEADDR"), reuse ? 1 : 0);
        int result = result(Libc.bind(fd, name.bytes, length));
        Descriptors.close(fd);
        return result;
    }

    /** Linux gives a socket the datagrams of every group that anyone on the host has joined, until it is told not to. */
    private static void hearOwnGroupsOnly(int fd, StandardProtocolFamily family) {
        Descriptors.setOption(fd, Abi.constant("IPPROTO_IP"), Abi.constant("IP_MULTICAST_ALL"), 0);
        if (family == StandardProtocolFamily.INET6) {
            // A kernel before 4.20 refuses this.
            Descriptors.setOption(fd, Abi.constant("IPPROTO_IPV6"), Abi.constant("IPV6_MULTICAST_ALL"), 0);
        }
    }

    /** BSD limits a datagram to the size of the socket's buffer, which starts at 9 KiB or less. */
    private static void makeRoomForDatagrams(int fd, String buffer) {
        int level = Abi.constant("SOL_SOCKET");
        int[] size = new int[1];
        if (Descriptors.getOption(fd, level, Abi.constant(buffer), size) == 0 && size[0] < DATAGRAM_ROOM) {
            Descriptors.setOption(fd, level, Abi.constant(buffer), DATAGRAM_ROOM);
        }
    }

    private static PosixHandle socket(OwnedHandle handle) {
        PosixHandle socket = PosixHandle.of(handle);
        if (!socket.isOpen() || !socket.type().isSocket()) {
            throw Arguments.invalid(socket + (socket.isOpen() ? " is not a socket" : " is closed"));
        }
        return socket;
    }

    /** A {@code struct sockaddr} and its length, on the heap. */
    private static final class Name {
        final byte[] bytes = new byte[AddressCodec.CURRENT.capacity()];
        final ByteBuffer view = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        final int[] length = {bytes.length};

        int readLocal(PosixHandle socket) {
            return result(Libc.getsockname(socket.fd(), bytes, length));
        }

        SocketAddress decode(OwnedHandle socket) {
            SocketAddress address = AddressCodec.CURRENT.decode(view, length[0]);
            if (address == null) {
                throw new ReactorException(
                        ErrorCode.UNSUPPORTED_PLATFORM, "the address of " + socket + " is neither IP nor Unix");
            }
            return address;
        }
    }
}
