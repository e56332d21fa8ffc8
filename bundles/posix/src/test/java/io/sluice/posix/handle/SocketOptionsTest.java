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
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Sockets;
import io.sluice.posix.Opened;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Libc;
import io.sluice.posix.sys.PollArray;
import io.sluice.posix.sys.Variadic;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SocketOptionsTest {
    private final Sockets sockets = Opened.PLATFORM.sockets();

    @RegisterExtension
    final Opened opened = new Opened();

    @ParameterizedTest
    @EnumSource(names = {"INET", "INET6"})
    void streamOptionsReadBackAsInTheJdk(StandardProtocolFamily family) throws IOException {
        assumeAvailable(family);
        OwnedHandle socket = opened.keep(sockets.stream(family));
        try (SocketChannel jdk = SocketChannel.open(family)) {
            assertAlike(socket, jdk, TCP_NODELAY, true);
            assertAlike(socket, jdk, SO_KEEPALIVE, true);
            assertAlike(socket, jdk, SO_REUSEADDR, true);
            assertAlike(socket, jdk, SO_REUSEPORT, true);
            assertAlike(socket, jdk, SO_SNDBUF, 32_768);
            assertAlike(socket, jdk, SO_RCVBUF, 16_384);
            assertAlike(socket, jdk, SO_LINGER, 7);
            assertAlike(socket, jdk, SO_LINGER, 0);
            assertAlike(socket, jdk, SO_LINGER, -1);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"INET", "INET6"})
    void datagramOptionsReadBackAsInTheJdk(StandardProtocolFamily family) throws IOException {
        assumeAvailable(family);
        OwnedHandle socket = opened.keep(sockets.datagram(family));
        try (DatagramChannel jdk = DatagramChannel.open(family)) {
            assertThat(sockets.getOption(socket, IP_MULTICAST_IF)).isNull();
            assertAlike(socket, jdk, SO_BROADCAST, true);
            assertAlike(socket, jdk, IP_TOS, 0x10);
            assertAlike(socket, jdk, IP_MULTICAST_TTL, 200);
            assertAlike(socket, jdk, IP_MULTICAST_LOOP, false);
            assertAlike(
                    socket, jdk, IP_MULTICAST_IF, NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress()));
        }
    }

    @Test
    void closeDoesNotBlockForALingerTime() throws IOException {
        OwnedHandle socket = opened.tcp();
        OwnedHandle twin = opened.keep(
                Opened.PLATFORM.adopt(Variadic.fcntl((int) socket.value(), Abi.constant("F_DUPFD_CLOEXEC"), 0)));
        sockets.setOption(socket, SO_LINGER, 60);
        assertThat(sockets.getOption(twin, SO_LINGER)).isEqualTo(60);

        socket.close();

        assertThat(sockets.getOption(twin, SO_LINGER)).isEqualTo(-1);
    }

    @ParameterizedTest
    @CsvSource({"60, -1", "0, 0"})
    void anAdoptedSocketDropsItsLingerTimeOnCloseButNotItsReset(int seconds, int atClose) throws IOException {
        OwnedHandle socket = opened.tcp();
        sockets.setOption(socket, SO_LINGER, seconds);

        Opened.PLATFORM
                .adopt(Variadic.fcntl((int) socket.value(), Abi.constant("F_DUPFD_CLOEXEC"), 0))
                .close();

        assertThat(sockets.getOption(socket, SO_LINGER)).isEqualTo(atClose);
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux keeps a second setting")
    void anIpv6SocketMarksItsIpv4TrafficToo() throws IOException {
        assumeAvailable(StandardProtocolFamily.INET6);
        PosixHandle socket = opened.keep(sockets.datagram(StandardProtocolFamily.INET6));
        int[] ipv4 = new int[1];

        sockets.setOption(socket, IP_TOS, 0x10);

        Descriptors.getOption(socket.fd(), Abi.constant("IPPROTO_IP"), Abi.constant("IP_TOS"), ipv4);
        assertThat(ipv4).containsExactly(0x10);
    }

    /** Loopback carries no IPv6 multicast, so only the setting can be seen. */
    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux shares memberships between sockets")
    void anIpv6SocketIsSetToHearItsOwnGroupsOnly() throws IOException {
        assumeAvailable(StandardProtocolFamily.INET6);
        int fd = opened.keep(sockets.datagram(StandardProtocolFamily.INET6)).fd();
        int[] all = {1};

        Descriptors.getOption(fd, Abi.constant("IPPROTO_IPV6"), Abi.constant("IPV6_MULTICAST_ALL"), all);

        assertThat(all).containsExactly(0);
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux shares memberships between sockets")
    void aSocketThatLeftAGroupDoesNotHearItThroughAnotherMember() throws IOException {
        InetAddress group = InetAddress.getAllByName("239.255.71.8")[0];
        NetworkInterface loopback = NetworkInterface.getByInetAddress(InetAddress.getAllByName("127.0.0.1")[0]);
        PosixHandle other = member(new InetSocketAddress(group, 0), loopback);
        InetSocketAddress address = (InetSocketAddress) sockets.localAddress(other);
        PosixHandle socket = member(address, loopback);

        try (DatagramChannel sender = DatagramChannel.open(StandardProtocolFamily.INET)) {
            sender.setOption(IP_MULTICAST_IF, loopback).setOption(IP_MULTICAST_TTL, 0);
            sockets.setMembership(socket, group, loopback, false);
            sender.send(ByteBuffer.allocate(1), address);
            assertThat(nextLength(other)).isOne();
            sockets.setMembership(socket, group, loopback, true);
            sender.send(ByteBuffer.allocate(2), address);
        }

        assertThat(nextLength(socket)).isEqualTo(2);
    }

    @Test
    void aBadValueOrHandleIsRefusedWithItsCause() throws IOException {
        OwnedHandle socket = opened.udp();
        OwnedHandle pipe = opened.pipe().first();

        assertThatThrownBy(() -> sockets.setOption(socket, IP_TOS, 256)).hasMessageContaining("use 0 to 255");
        assertThatThrownBy(() -> sockets.setOption(socket, TCP_NODELAY, true))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("TCP_NODELAY");
        assertThatThrownBy(() -> sockets.getOption(pipe, SO_RCVBUF)).hasMessageContaining("is not a socket");
        socket.close();
        assertThatThrownBy(() -> sockets.getOption(socket, SO_RCVBUF)).hasMessageContaining("is closed");
    }

    private PosixHandle member(InetSocketAddress group, NetworkInterface device) throws IOException {
        PosixHandle socket = opened.udp();
        sockets.setOption(socket, SO_REUSEADDR, true);
        sockets.bind(socket, group);
        sockets.setMembership(socket, group.getAddress(), device, true);
        return socket;
    }

    private static long nextLength(PosixHandle socket) {
        PollArray input = new PollArray(64);
        input.set(0, socket.fd(), Interest.READ);
        assertThat(input.poll(1, TimeUnit.MINUTES.toNanos(1))).isOne();
        return Libc.recv(socket.fd(), new byte[8], 8, 0);
    }

    private static void assumeAvailable(StandardProtocolFamily family) throws IOException {
        try {
            SocketChannel.open(family).close();
        } catch (UnsupportedOperationException e) {
            Assumptions.abort("this machine has no " + family);
        }
    }

    private <T> void assertAlike(OwnedHandle socket, NetworkChannel jdk, SocketOption<T> option, T value)
            throws IOException {
        sockets.setOption(socket, option, value);
        jdk.setOption(option, value);
        assertThat(sockets.getOption(socket, option)).as("%s", option).isEqualTo(jdk.getOption(option));
    }
}
