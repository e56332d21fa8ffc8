package io.sluice.posix.handle;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.posix.sys.Abi;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Multicast and listening, on fakes of xnu's {@code ip6_ctloutput}, {@code in6p_join_group} and {@code in_pcbbind}. */
class BsdSocketsTest {
    private static final int IPPROTO_IP = 0;
    private static final int IPPROTO_IPV6 = 41;
    private static final int JOIN = 12;
    private static final int LEAVE = 13;

    private final Set<InetAddress> groups = new HashSet<>();

    @ParameterizedTest
    @CsvSource({
        "macosx, AF_INET6, 239.1.2.3",
        "macosx, AF_INET6, ff02::123",
        "macosx, AF_INET, 239.1.2.3",
        "freebsd, AF_INET, 239.1.2.3"
    })
    void aSocketJoinsAndLeavesAGroupOfAnyProtocolThatItCarries(String system, String family, InetAddress group)
            throws IOException {
        Abi abi = Abi.find(system, "aarch64").orElseThrow();
        NetworkInterface loopback = NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress());

        set(family, new MembershipOption(abi, abi.value(family), group, loopback, true), loopback);
        assertThat(groups).containsExactly(group);

        set(family, new MembershipOption(abi, abi.value(family), group, loopback, false), loopback);
        assertThat(groups).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "0.0.0.0, listener, 127.0.0.1, true",
        "::, listener, ::1, true",
        "0.0.0.0, listener, ::1, false",
        "127.0.0.2, listener, 127.0.0.1, false",
        "127.0.0.2, foreign, 127.0.0.1, false",
        "127.0.0.1, connection, 127.0.0.1, false"
    })
    void onlyAWildcardListenerKeepsAnAddressFromBeingListenedOn(
            InetAddress holder, String kind, InetAddress wanted, boolean covered) {
        WildcardListeners.Trial kernel = (address, reuse) -> {
            InetAddress host = address.getAddress();
            boolean overlaps = host.getClass() == holder.getClass()
                    && (host.equals(holder) || host.isAnyLocalAddress() || holder.isAnyLocalAddress());
            boolean inUse = switch (kind) {
                case "listener" -> reuse ? host.equals(holder) : overlaps;
                case "connection" -> !reuse && overlaps;
                default -> overlaps;
            };
            return inUse ? -Abi.constant("EADDRINUSE") : 0;
        };

        assertThat(WildcardListeners.cover(new InetSocketAddress(wanted, 7000), kernel))
                .isEqualTo(covered);
    }

    private void set(String family, MembershipOption option, NetworkInterface device) throws IOException {
        boolean ipv6 = family.equals("AF_INET6");
        assertThat(option.level).as("any other level is EINVAL").isEqualTo(ipv6 ? IPPROTO_IPV6 : IPPROTO_IP);
        int hostBytes = ipv6 ? 16 : 4;
        assertThat(option.value).hasSize(hostBytes + Integer.BYTES);
        if (ipv6) {
            assertThat(ByteBuffer.wrap(option.value)
                            .order(ByteOrder.nativeOrder())
                            .getInt(hostBytes))
                    .isEqualTo(device.getIndex());
        }
        // As in the kernel, a mapped address becomes the IPv4 one.
        InetAddress group = InetAddress.getByAddress(Arrays.copyOf(option.value, hostBytes));
        assertThat(option.name).isIn(JOIN, LEAVE);
        assertThat(option.name == JOIN ? groups.add(group) : groups.remove(group))
                .isTrue();
    }
}
