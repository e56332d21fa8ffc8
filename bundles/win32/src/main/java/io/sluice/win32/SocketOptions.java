package io.sluice.win32;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.internal.KeepAliveOption;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.Win;
import io.sluice.win32.sys.Winsock;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One option on one socket. */
public final class SocketOptions {
    private static final int MAX_LINGER_SECONDS = 0xFFFF;

    private record Name(int level, int number) {}

    private static final Map<SocketOption<?>, Name> NAMES = Map.of(
            StandardSocketOptions.SO_BROADCAST, new Name(Win.SOL_SOCKET, Win.SO_BROADCAST),
            StandardSocketOptions.SO_KEEPALIVE, new Name(Win.SOL_SOCKET, Win.SO_KEEPALIVE),
            StandardSocketOptions.SO_LINGER, new Name(Win.SOL_SOCKET, Win.SO_LINGER),
            StandardSocketOptions.SO_RCVBUF, new Name(Win.SOL_SOCKET, Win.SO_RCVBUF),
            StandardSocketOptions.SO_SNDBUF, new Name(Win.SOL_SOCKET, Win.SO_SNDBUF),
            StandardSocketOptions.SO_REUSEADDR, new Name(Win.SOL_SOCKET, Win.SO_REUSEADDR),
            StandardSocketOptions.IP_TOS, new Name(Win.IPPROTO_IP, Win.IP_TOS),
            StandardSocketOptions.TCP_NODELAY, new Name(Win.IPPROTO_TCP, Win.TCP_NODELAY));

    /** The names for an IPv4 socket and for an IPv6 one. */
    private static final Map<SocketOption<?>, List<Integer>> IP_NAMES = Map.of(
            StandardSocketOptions.IP_MULTICAST_IF, List.of(Win.IP_MULTICAST_IF, Win.IPV6_MULTICAST_IF),
            StandardSocketOptions.IP_MULTICAST_TTL, List.of(Win.IP_MULTICAST_TTL, Win.IPV6_MULTICAST_HOPS),
            StandardSocketOptions.IP_MULTICAST_LOOP, List.of(Win.IP_MULTICAST_LOOP, Win.IPV6_MULTICAST_LOOP));

    private final WinHandle socket;
    private final SocketOption<?> option;
    private final @Nullable KeepAliveOption keepAlive;
    private final Name name;

    public SocketOptions(WinHandle socket, SocketOption<?> option) {
        this.socket = socket;
        this.option = Arguments.present(option, "the option");
        keepAlive = KeepAliveOption.of(option);
        List<Integer> ip = IP_NAMES.get(option);
        Name found = NAMES.get(option);
        if (ip != null) {
            name = socket.family() == Win.AF_INET6
                    ? new Name(Win.IPPROTO_IPV6, ip.get(1))
                    : new Name(Win.IPPROTO_IP, ip.get(0));
        } else if (found != null) {
            name = found;
        } else if (keepAlive != null) {
            name = new Name(Win.IPPROTO_TCP, numberOf(keepAlive));
        } else {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, "Windows has no socket option " + option);
        }
    }

    /** Lets {@code closesocket} return at once. Windows still sends what is unsent. A time of 0 asks for a reset, and stays. */
    static void stopLingering(long socket) {
        ByteBuffer linger = Block.onHeap(Layout.LINGER);
        if (Winsock.getOption(socket, Win.SOL_SOCKET, Win.SO_LINGER, linger) == 0
                && linger.getChar(Layout.LINGER_SECONDS) != 0) {
            Winsock.setOption(socket, Win.SOL_SOCKET, Win.SO_LINGER, 0);
        }
    }

    public void set(Object value) throws IOException {
        if (!option.type().isInstance(value)) {
            throw Arguments.invalid(option + " takes a " + option.type().getSimpleName() + ", not " + value);
        }
        if (option.equals(StandardSocketOptions.SO_REUSEADDR) && socket.type() == OwnedHandle.Type.STREAM_SOCKET) {
            // Windows always lets a closed listener's port be used again. Its option would share a port in use.
            socket.reusesAddress = (Boolean) value;
            return;
        }
        check(Winsock.setOption(socket.raw(), name.level, name.number, encode(value)));
        if (name.level == Win.IPPROTO_IPV6) {
            alsoForIpv4(value);
        }
        if (option.equals(StandardSocketOptions.SO_LINGER)) {
            socket.mayLinger = true;
        }
    }

    public @Nullable Object get() throws IOException {
        ByteBuffer memory = Block.onHeap(Integer.BYTES);
        check(Winsock.getOption(socket.raw(), name.level, name.number, memory));
        int value = memory.getInt(0);
        if (option.equals(StandardSocketOptions.SO_LINGER)) {
            return memory.getShort(0) == 0 ? -1 : (int) memory.getChar(Layout.LINGER_SECONDS);
        } else if (option.type() == Boolean.class) {
            return value != 0 || (option.equals(StandardSocketOptions.SO_REUSEADDR) && socket.reusesAddress);
        } else if (option.type() == Integer.class) {
            return value;
        } else if (value == 0) {
            return null;
        }
        byte[] host = new byte[Integer.BYTES];
        memory.get(0, host);
        // For IPv4 Microsoft documents an index, and Wine returns the address that was set.
        NetworkInterface addressed =
                name.level == Win.IPPROTO_IP ? NetworkInterface.getByInetAddress(InetAddress.getByAddress(host)) : null;
        return addressed != null || value < 0 ? addressed : NetworkInterface.getByIndex(value);
    }

    @Override
    public String toString() {
        return option + " of " + socket;
    }

    /** A type of service is a hint. Windows has none for IPv6, and a socket that will not take one keeps 0. */
    private void check(int error) throws IOException {
        boolean refused = error == WinError.WSAEINVAL.code || error == WinError.WSAENOPROTOOPT.code;
        if (!(refused && option.equals(StandardSocketOptions.IP_TOS))) {
            WinError.check(error, this);
        }
    }

    /** An IPv6 socket's IPv4 traffic has settings of its own. Windows refuses them where IPv4 is turned off. */
    private void alsoForIpv4(Object value) {
        int number = Objects.requireNonNull(IP_NAMES.get(option)).get(0);
        Optional<Integer> encoded =
                value instanceof NetworkInterface device ? ipv4AddressOf(device) : Optional.of(encode(value));
        encoded.ifPresent(setting -> Winsock.setOption(socket.raw(), Win.IPPROTO_IP, number, setting));
    }

    private int encode(Object value) {
        if (value instanceof Boolean on) {
            return on ? 1 : 0;
        } else if (value instanceof NetworkInterface device) {
            return name.level == Win.IPPROTO_IPV6
                    ? device.getIndex()
                    : ipv4AddressOf(device)
                            .orElseThrow(() -> Arguments.invalid(device.getName() + " has no IPv4 address"));
        }
        int number = (Integer) value;
        if (option.equals(StandardSocketOptions.SO_LINGER)) {
            return number < 0 ? 0 : 1 | (Math.min(number, MAX_LINGER_SECONDS) << (Layout.LINGER_SECONDS * Byte.SIZE));
        } else if (keepAlive != null) {
            return keepAlive.inRange(number);
        } else if (name.level != Win.SOL_SOCKET) {
            return Arguments.range(number, 0, 255, option.name());
        }
        // A size of 0 turns buffering off, and a send then has nowhere to leave its bytes.
        return Math.max(1, Arguments.range(number, 0, Integer.MAX_VALUE, option.name()));
    }

    private static int numberOf(KeepAliveOption option) {
        return switch (option) {
            case TCP_KEEPIDLE -> Win.TCP_KEEPIDLE;
            case TCP_KEEPINTERVAL -> Win.TCP_KEEPINTVL;
            case TCP_KEEPCOUNT -> Win.TCP_KEEPCNT;
        };
    }

    private static Optional<Integer> ipv4AddressOf(NetworkInterface device) {
        return device.inetAddresses()
                .filter(Inet4Address.class::isInstance)
                .findFirst()
                .map(host -> Block.onHeap(Integer.BYTES).put(host.getAddress()).getInt(0));
    }
}
