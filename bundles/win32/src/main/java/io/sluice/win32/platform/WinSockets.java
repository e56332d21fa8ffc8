package io.sluice.win32.platform;

import static io.sluice.win32.sys.NativeAccess.socketErrorOf;

import io.sluice.api.ErrorCode;
import io.sluice.api.HandlePair;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Sockets;
import io.sluice.internal.Arguments;
import io.sluice.platform.Memberships;
import io.sluice.win32.SocketCalls;
import io.sluice.win32.SocketOptions;
import io.sluice.win32.WinError;
import io.sluice.win32.WinHandle;
import io.sluice.win32.sys.Addresses;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.NativeAccess;
import io.sluice.win32.sys.Win;
import io.sluice.win32.sys.Winsock;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.util.OptionalInt;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The socket calls that never block. */
final class WinSockets implements Sockets {

    @Override
    public WinHandle stream(StandardProtocolFamily family) throws IOException {
        return open(family, Win.SOCK_STREAM, OwnedHandle.Type.STREAM_SOCKET);
    }

    @Override
    public OwnedHandle datagram(StandardProtocolFamily family) throws IOException {
        WinHandle socket = open(family, Win.SOCK_DGRAM, OwnedHandle.Type.DATAGRAM_SOCKET);
        // Otherwise one client that has gone away would fail a server's receive. A connect turns it on again.
        Winsock.reportClosedPorts(socket.raw(), false);
        Winsock.ignoreExpiredDatagrams(socket.raw());
        return socket;
    }

    @Override
    public void bind(OwnedHandle handle, SocketAddress address) throws IOException {
        WinHandle socket = socket(handle);
        byte[] name = Addresses.encode(address, socket.family());
        boolean tcp = socket.type() == OwnedHandle.Type.STREAM_SOCKET;
        IntSupplier bind = () -> socketErrorOf(Winsock.bind(socket.raw(), name, name.length));
        int error = !tcp && getOption(socket, StandardSocketOptions.SO_REUSEADDR)
                ? bind.getAsInt()
                : ExclusiveBind.bind(address, bind, wildcard -> tryBind(wildcard, tcp));
        if (error == WinError.WSAEACCES.code) {
            // Windows has no privileged ports, so more rights would not help.
            throw WinError.reworded(
                            error,
                            "another socket holds the address exclusively, or Windows has reserved it",
                            OsError.Kind.ADDRESS_UNAVAILABLE)
                    .toException(address.toString());
        }
        WinError.check(error, address);
    }

    @Override
    public void listen(OwnedHandle handle, SocketAddress address, int backlog) throws IOException {
        if (socket(handle).type() != OwnedHandle.Type.STREAM_SOCKET) {
            throw Arguments.invalid(handle + " cannot listen; bind it and receive");
        }
        // Windows cuts a plain backlog to 200. It takes a negative one, SOMAXCONN_HINT, as the size that is meant.
        int wanted = Arguments.range(backlog, 0, Integer.MAX_VALUE, "backlog");
        bind(handle, address);
        WinError.check(
                socketErrorOf(Winsock.listen(handle.value(), wanted > 200 ? -Math.min(wanted, 0xFFFF) : wanted)),
                address);
    }

    @Override
    public void connect(OwnedHandle handle, SocketAddress address) throws IOException {
        if (socket(handle).type() != OwnedHandle.Type.DATAGRAM_SOCKET) {
            throw Arguments.invalid(handle + " would have to wait; use Reactor.connect");
        }
        WinError.check(SocketCalls.associate(socket(handle), address), address);
    }

    @Override
    public void setMembership(OwnedHandle handle, InetAddress group, NetworkInterface device, boolean member)
            throws IOException {
        byte[] request = Memberships.request(group, device);
        boolean ipv4 = group instanceof Inet4Address;
        int join = ipv4 ? Win.IP_ADD_MEMBERSHIP : Win.IPV6_JOIN_GROUP;
        int leave = ipv4 ? Win.IP_DROP_MEMBERSHIP : Win.IPV6_LEAVE_GROUP;
        int level = ipv4 ? Win.IPPROTO_IP : Win.IPPROTO_IPV6;
        WinError.check(
                socketErrorOf(Winsock.setsockopt(
                        socket(handle).raw(), level, member ? join : leave, request, request.length)),
                "the group " + group.getHostAddress() + " on " + device.getName());
    }

    @Override
    public void shutdownOutput(OwnedHandle handle) throws IOException {
        WinError.check(socketErrorOf(Winsock.shutdown(socket(handle).raw(), Win.SD_SEND)), handle);
    }

    @Override
    public OptionalInt unsent(OwnedHandle handle) {
        var unused = socket(handle);
        return OptionalInt.empty();
    }

    @Override
    public SocketAddress localAddress(OwnedHandle handle) throws IOException {
        WinHandle socket = socket(handle);
        byte[] name = new byte[Layout.IPV6];
        int error = socketErrorOf(Winsock.getsockname(socket.raw(), name, new int[] {Layout.IPV6}));
        if (error == WinError.WSAEINVAL.code) {
            // It is not bound yet.
            return decode(Addresses.wildcard(socket.family()), handle);
        }
        WinError.check(error, handle);
        return decode(name, handle);
    }

    @Override
    public @Nullable SocketAddress remoteAddress(OwnedHandle handle) throws IOException {
        byte[] name = new byte[Layout.IPV6];
        int error = socketErrorOf(Winsock.getpeername(socket(handle).raw(), name, new int[] {Layout.IPV6}));
        if (error == WinError.WSAENOTCONN.code) {
            return null;
        }
        WinError.check(error, handle);
        return decode(name, handle);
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

    /** Connects two sockets over loopback, since Windows has no {@code socketpair}. */
    HandlePair pair() throws IOException {
        WinHandle client = stream(StandardProtocolFamily.INET);
        try (WinHandle listener = stream(StandardProtocolFamily.INET)) {
            listen(listener, new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 8);
            byte[] name = Addresses.encode(localAddress(listener), Win.AF_INET);
            WinError.check(socketErrorOf(Winsock.connect(client.raw(), name, name.length)), "a socket pair");
            WinHandle server = acceptFrom(listener, localAddress(client));
            Winsock.setOption(client.raw(), Win.IPPROTO_TCP, Win.TCP_NODELAY, 1);
            Winsock.setOption(server.raw(), Win.IPPROTO_TCP, Win.TCP_NODELAY, 1);
            return new HandlePair(server, client);
        } catch (IOException | RuntimeException e) {
            client.close();
            throw e;
        }
    }

    /** Any local process could have connected first, so the one that is wanted is known by its address. */
    private WinHandle acceptFrom(WinHandle listener, SocketAddress client) throws IOException {
        while (true) {
            byte[] peer = new byte[Layout.IPV6];
            long value = NativeAccess.handleOf(Winsock.accept(listener.raw(), peer, new int[] {Layout.IPV6}));
            WinHandle accepted =
                    WinHandle.ofSocket(WinError.orThrow(value, "a socket pair"), listener.type(), Win.AF_INET);
            if (client.equals(Addresses.decode(peer))) {
                Kernel32.SetHandleInformation(value, Win.HANDLE_FLAG_INHERIT, 0);
                return accepted;
            }
            accepted.close();
        }
    }

    /** An IPv6 socket starts out for IPv6 alone, so each protocol is tried by itself. */
    private static int tryBind(InetSocketAddress address, boolean tcp) {
        int family = address.getAddress() instanceof Inet4Address ? Win.AF_INET : Win.AF_INET6;
        byte[] name = Addresses.encode(address, family);
        long trial = Winsock.open(family, tcp ? Win.SOCK_STREAM : Win.SOCK_DGRAM);
        if (trial < 0) {
            return (int) -trial;
        }
        int error = socketErrorOf(Winsock.bind(trial, name, name.length));
        Winsock.closesocket(trial);
        return error;
    }

    private static WinHandle open(StandardProtocolFamily family, int kind, OwnedHandle.Type type) throws IOException {
        if (Arguments.present(family, "the family") == StandardProtocolFamily.UNIX) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM, "Sluice has no Unix sockets on Windows; use a named pipe or TCP");
        }
        int domain = family == StandardProtocolFamily.INET6 ? Win.AF_INET6 : Win.AF_INET;
        long value = WinError.orThrow(Winsock.open(domain, kind), "a socket of family " + family);
        WinHandle socket = WinHandle.ofSocket(value, type, domain);
        int error = domain == Win.AF_INET6 ? Winsock.setOption(value, Win.IPPROTO_IPV6, Win.IPV6_V6ONLY, 0) : 0;
        if (error != 0) {
            socket.close();
            WinError.check(error, "a socket for both IPv4 and IPv6");
        }
        return socket;
    }

    private static SocketAddress decode(byte[] name, OwnedHandle socket) {
        SocketAddress address = Addresses.decode(name);
        if (address == null) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, socket + " is not an IP socket");
        }
        return address;
    }

    private static WinHandle socket(OwnedHandle handle) {
        WinHandle socket = WinHandle.of(handle);
        if (socket.isOpen() && socket.type().isSocket()) {
            return socket;
        }
        throw Arguments.invalid(socket + " is not an open socket");
    }
}
