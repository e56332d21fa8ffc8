package io.sluice.posix.handle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.posix.sys.Abi;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class AddressCodecTest {
    private static final Abi LINUX = Abi.find("linux", "x86-64").orElseThrow();
    private static final AddressCodec CODEC = new AddressCodec(LINUX);
    private static final int INET = LINUX.value("AF_INET");
    private static final int INET6 = LINUX.value("AF_INET6");
    private static final int UNIX = LINUX.value("AF_UNIX");

    @Property(tries = 300, seed = "1")
    void anIpv4AddressSurvivesOnEitherKindOfSocket(
            @ForAll @Size(4) byte[] host, @ForAll @IntRange(max = 65_535) int port) throws IOException {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getByAddress(host), port);

        assertThat(roundTrip(address, INET)).isEqualTo(address);
        if (!address.getAddress().isAnyLocalAddress()) {
            assertThat(roundTrip(address, INET6)).isEqualTo(address);
        }
    }

    @Property(tries = 300, seed = "2")
    void anIpv6AddressKeepsItsScope(
            @ForAll @Size(16) byte[] host, @ForAll @IntRange(max = 65_535) int port, @ForAll @IntRange int scope)
            throws IOException {
        host[0] = (byte) 0xfe;
        InetSocketAddress address = new InetSocketAddress(Inet6Address.getByAddress(null, host, scope), port);

        InetSocketAddress decoded = (InetSocketAddress) roundTrip(address, INET6);

        assertThat(decoded).isEqualTo(address);
        assertThat(((Inet6Address) decoded.getAddress()).getScopeId()).isEqualTo(scope);
    }

    @Property(tries = 300, seed = "3")
    void aPathThatFitsSurvives(@ForAll @AlphaChars @StringLength(min = 1, max = 107) String path) {
        assertThat(roundTrip(UnixDomainSocketAddress.of(path), UNIX)).isEqualTo(UnixDomainSocketAddress.of(path));
    }

    @Property(tries = 300, seed = "4")
    void noNameThatAPeerChoosesFailsToDecode(
            @ForAll @Size(128) byte[] name, @ForAll @IntRange(min = 2, max = 200) int length) {
        ByteBuffer memory = ByteBuffer.wrap(name).order(ByteOrder.nativeOrder()).putShort(0, (short) UNIX);

        assertThat(CODEC.decode(memory, length)).isInstanceOf(UnixDomainSocketAddress.class);
    }

    @Example
    void portsAndHostsAreInNetworkOrder() throws IOException {
        InetSocketAddress address = literal("127.0.0.1", 0x1234);

        assertThat(hex(address, INET)).isEqualTo("0200" + "1234" + "7f000001" + "00".repeat(8));
        assertThat(hex(address, INET6)).isEqualTo("0a00" + "1234" + "00".repeat(14) + "ffff7f000001" + "00000000");
    }

    @Example
    void theIpv4WildcardCoversBothProtocolsOnAnIpv6Socket() throws IOException {
        assertThat(hex(literal("0.0.0.0", 0), INET6)).isEqualTo("0a" + "00".repeat(27));
    }

    @Example
    void anAddressThatCannotWorkIsRefusedWithItsCause() throws IOException {
        assertRefused(UnixDomainSocketAddress.of("x".repeat(108)), UNIX, "has 108 bytes; use 1 to 107");
        assertRefused(UnixDomainSocketAddress.of(""), UNIX, "has 0 bytes");
        assertRefused(InetSocketAddress.createUnresolved("localhost", 1), INET, "is not resolved");
        assertRefused(literal("::1", 1), INET, "does not suit an IPv4 socket");
        assertRefused(literal("127.0.0.1", 1), UNIX, "does not suit a Unix socket");
        assertRefused(UnixDomainSocketAddress.of("x"), INET6, "does not suit an IPv6 socket");
    }

    @Example
    void noAddressAndAForeignFamilyDecodeToNull() {
        assertThat(CODEC.decode(dirtyMemory(), 0)).isNull();
        assertThat(CODEC.decode(dirtyMemory(), 12)).isNull();
    }

    private static InetSocketAddress literal(String host, int port) throws IOException {
        return new InetSocketAddress(InetAddress.getAllByName(host)[0], port);
    }

    private static void assertRefused(SocketAddress address, int family, String cause) {
        assertThatThrownBy(() -> CODEC.encode(address, family, dirtyMemory()))
                .hasMessageStartingWith("reactor.invalid")
                .hasMessageContaining(cause);
    }

    private static SocketAddress roundTrip(SocketAddress address, int family) {
        ByteBuffer memory = dirtyMemory();
        return CODEC.decode(memory, CODEC.encode(address, family, memory));
    }

    private static String hex(SocketAddress address, int family) {
        byte[] bytes = new byte[CODEC.capacity()];
        ByteBuffer memory = dirtyMemory();
        int length = CODEC.encode(address, family, memory);
        memory.get(bytes);
        return HexFormat.of().formatHex(bytes, 0, length);
    }

    private static ByteBuffer dirtyMemory() {
        byte[] bytes = new byte[CODEC.capacity()];
        Arrays.fill(bytes, (byte) 0x55);
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
