package io.sluice.posix.handle;

import static java.net.StandardSocketOptions.IP_MULTICAST_IF;
import static java.net.StandardSocketOptions.IP_MULTICAST_LOOP;
import static java.net.StandardSocketOptions.IP_MULTICAST_TTL;
import static java.net.StandardSocketOptions.IP_TOS;
import static java.net.StandardSocketOptions.SO_BROADCAST;
import static java.net.StandardSocketOptions.SO_KEEPALIVE;
import static java.net.StandardSocketOptions.SO_LINGER;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_REUSEADDR;
import static java.net.StandardSocketOptions.SO_REUSEPORT;
import static java.net.StandardSocketOptions.SO_SNDBUF;
import static java.net.StandardSocketOptions.TCP_NODELAY;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.api.Sockets;
import io.sluice.internal.Arguments;
import io.sluice.internal.KeepAliveOption;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One option on one socket. The JDK's name for a standard option is also its name in C. */
final class SocketOptions {
    private static final Set<SocketOption<?>> SOCKET_LEVEL =
            Set.of(SO_BROADCAST, SO_KEEPALIVE, SO_LINGER, SO_RCVBUF, SO_REUSEADDR, SO_REUSEPORT, SO_SNDBUF);

    private static final Map<SocketOption<?>, String> IPV6_NAMES = Map.of(
            IP_TOS, "IPV6_TCLASS",
            IP_MULTICAST_IF, "IPV6_MULTICAST_IF",
            IP_MULTICAST_TTL, "IPV6_MULTICAST_HOPS",
            IP_MULTICAST_LOOP, "IPV6_MULTICAST_LOOP");

    private static final int LINGER_INTS = Abi.constant("sizeof(struct linger)") / Integer.BYTES;
    private static final int LINGER_ON = Abi.constant("offsetof(struct linger, l_onoff)") / Integer.BYTES;
    private static final int LINGER_SECONDS = Abi.constant("offsetof(struct linger, l_linger)") / Integer.BYTES;

    /** macOS counts {@code SO_LINGER} in hundredths of a second, and keeps either form as 15 bits of those. */
    private static final boolean LINGERS_IN_TICKS = Abi.current().has("SO_LINGER_SEC");

    private static final int MAX_LINGER_SECONDS = LINGERS_IN_TICKS ? 327 : 65_535;

    private final PosixHandle socket;
    private final SocketOption<?> option;
    private final @Nullable KeepAliveOption keepAlive;
    private final boolean ipv6;
    private final int level;
    private final int name;

    SocketOptions(PosixHandle socket, SocketOption<?> option) {
        this.socket = socket;
        this.option = Arguments.present(option, "the option");
        keepAlive = KeepAliveOption.of(option);
        String ipv6Name = IPV6_NAMES.get(option);
        ipv6 = ipv6Name != null && socket.family() == Abi.constant("AF_INET6");
        if (SOCKET_LEVEL.contains(option)) {
            level = Abi.constant("SOL_SOCKET");
        } else if (option.equals(TCP_NODELAY)
                || keepAlive != null
                || (isUnsentLimit() && Abi.current().has(option.name()))) {
            level = Abi.constant("IPPROTO_TCP");
        } else if (ipv6Name != null) {
            level = Abi.constant(ipv6 ? "IPPROTO_IPV6" : "IPPROTO_IP");
        } else {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    option + " is not one of StandardSocketOptions, nor another option that this system has");
        }
        name = Abi.constant(ipv6 && ipv6Name != null ? ipv6Name : nameInC());
    }

    /**
     * Lets {@code close} return at once. With a linger time it would block the reactor's thread, even on a non-blocking
     * socket. The kernel still sends what is unsent. A time of 0 asks for a reset, and stays.
     */
    static void stopLingering(int fd) {
        int level = Abi.constant("SOL_SOCKET");
        int name = Abi.constant("SO_LINGER");
        int[] linger = new int[LINGER_INTS];
        if (Descriptors.getOption(fd, level, name, linger) == 0 && linger[LINGER_SECONDS] != 0) {
            Descriptors.setOption(fd, level, name, new int[LINGER_INTS]);
        }
    }

    void set(Object value) throws IOException {
        if (!option.type().isInstance(value)) {
            throw Arguments.invalid(option + " takes a " + option.type().getSimpleName() + ", not " + value);
        }
        if (value instanceof NetworkInterface device) {
            setInterface(device);
        } else if (value instanceof Integer seconds && option.equals(SO_LINGER)) {
            int[] linger = new int[LINGER_INTS];
            linger[LINGER_ON] = seconds < 0 ? 0 : 1;
            linger[LINGER_SECONDS] = Math.min(Math.max(seconds, 0), MAX_LINGER_SECONDS);
            write(linger);
            socket.markLingering();
        } else if (isBufferSize()) {
            setBufferSize(inRange((Integer) value));
        } else {
            int number = value instanceof Boolean on ? (on ? 1 : 0) : inRange((Integer) value);
            write(number);
            alsoForIpv4(number);
        }
    }

    @Nullable
    Object get() throws IOException {
        int[] value = new int[option.equals(SO_LINGER) ? LINGER_INTS : 1];
        Errno.orThrow(Descriptors.getOption(socket.fd(), level, name, value), this);
        if (option.equals(SO_LINGER)) {
            return value[LINGER_ON] == 0 ? -1 : value[LINGER_SECONDS];
        } else if (option.equals(IP_MULTICAST_IF)) {
            return value[0] == 0 ? null : interfaceOf(value[0]);
        } else if (option.type() == Boolean.class) {
            return value[0] != 0;
        }
        // Linux doubles a buffer size for its bookkeeping. Like the JDK, report the half that was asked for.
        return isBufferSize() && Abi.current().system().equals("linux") ? value[0] / 2 : value[0];
    }

    @Override
    public String toString() {
        return option + " of " + socket;
    }

    private String nameInC() {
        if (keepAlive == null) {
            return option.equals(SO_LINGER) && LINGERS_IN_TICKS ? "SO_LINGER_SEC" : option.name();
        }
        return switch (keepAlive) {
            // macOS has its own name for it.
            case TCP_KEEPIDLE -> Abi.current().has("TCP_KEEPIDLE") ? "TCP_KEEPIDLE" : "TCP_KEEPALIVE";
            case TCP_KEEPINTERVAL -> "TCP_KEEPINTVL";
            case TCP_KEEPCOUNT -> "TCP_KEEPCNT";
        };
    }

    private int inRange(int value) {
        if (keepAlive != null) {
            return keepAlive.inRange(value);
        }
        return Arguments.range(value, 0, isBufferSize() || isUnsentLimit() ? Integer.MAX_VALUE : 255, option.name());
    }

    private boolean isUnsentLimit() {
        return option.equals(Sockets.TCP_NOTSENT_LOWAT);
    }

    private boolean isBufferSize() {
        return option.equals(SO_SNDBUF) || option.equals(SO_RCVBUF);
    }

    /** A size is a hint. Linux brings it within its limits, where BSD refuses 0 and whatever is too large. */
    private void setBufferSize(int wanted) throws IOException {
        int result;
        int size = Math.max(wanted, 1);
        do {
            result = Descriptors.setOption(socket.fd(), level, name, size);
            size /= 2;
        } while (result == -Abi.constant("ENOBUFS") && size > 0);
        Errno.orThrow(result, this);
    }

    private void setInterface(NetworkInterface device) throws IOException {
        Optional<Integer> address = device.inetAddresses()
                .filter(Inet4Address.class::isInstance)
                .map(host -> nativeOrder(host.getAddress()).getInt())
                .findFirst();
        write(
                ipv6
                        ? device.getIndex()
                        : address.orElseThrow(() -> Arguments.invalid(device.getName() + " has no IPv4 address")));
        address.ifPresent(this::alsoForIpv4);
    }

    private @Nullable NetworkInterface interfaceOf(int value) throws IOException {
        if (ipv6) {
            return NetworkInterface.getByIndex(value);
        }
        byte[] host = new byte[Integer.BYTES];
        nativeOrder(host).putInt(value);
        return NetworkInterface.getByInetAddress(InetAddress.getByAddress(host));
    }

    private void write(int... value) throws IOException {
        Errno.orThrow(Descriptors.setOption(socket.fd(), level, name, value), this);
    }

    /** Linux keeps separate settings for an IPv6 socket's IPv4 traffic. Systems that do not, refuse the call. */
    private void alsoForIpv4(int value) {
        if (ipv6) {
            Descriptors.setOption(socket.fd(), Abi.constant("IPPROTO_IP"), Abi.constant(option.name()), value);
        }
    }

    private static ByteBuffer nativeOrder(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
