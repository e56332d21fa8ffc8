package io.sluice.contract.descriptors;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Loops;
import io.sluice.streams.IoFuture;
import io.sluice.streams.Openers;
import io.sluice.streams.PosixDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A tun descriptor has nothing to wait on until {@code TUNSETIFF} has given it an interface. */
@Tag("vm")
@Tag("linux")
class TunTest {
    private static final String NAME = "sluice0";
    private static final int TUNSETIFF = 0x400454CA;
    private static final int SIOCSIFFLAGS = 0x8914;
    private static final int IFF_UP = 0x1;
    private static final int IFF_TUN = 0x1;
    private static final int IFF_NO_PI = 0x1000;
    private static final int AF_PACKET = 17;
    private static final int SOCK_RAW = 3;
    private static final int PACKET_BYTES = 20;

    @RegisterExtension
    final Loops loops = new Loops();

    private final Openers open = loops.openers();
    private OwnedHandle tun;

    @BeforeEach
    void openTheDevice() throws IOException {
        tun = loops.keep(open.path(Path.of("/dev/net/tun"), READ, WRITE));
    }

    @Test
    void aDescriptorThatWasAssignedBeforeItHadAnInterfaceWakes() throws IOException {
        PosixDescriptor packets = loops.descriptor(tun);
        PosixDescriptor wire = attach();

        assertAReadWakes(packets, wire);
    }

    @Test
    void aDescriptorThatWasWaitedForBeforeItHadAnInterfaceWakes() throws IOException {
        PosixDescriptor packets = loops.descriptor(tun);
        // In the callback, the interest of that wait still stands with the kernel.
        CompletableFuture<Boolean> attached = new CompletableFuture<>();
        packets.await(Interest.READ, BOUND, (ready, failure) -> {
            try {
                open.ioctl(tun, TUNSETIFF, request(IFF_TUN | IFF_NO_PI));
                attached.complete(ready.includesAny(Interest.ERROR));
            } catch (IOException | RuntimeException e) {
                attached.completeExceptionally(e);
            }
        });
        assertThat(join(attached)).as("the wait reported an error").isTrue();

        assertAReadWakes(packets, raise());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterestThatStoodBeforeThereWasAnInterfaceWakes(boolean polled) throws IOException {
        Reactor reactor = loops.keep(BackendUnderTest.open(4));
        reactor.register(tun, Interest.READ);
        if (polled) {
            assertThat(Events.next(reactor).ready()).isEqualTo(Interest.ERROR);
        }
        PosixDescriptor wire = attach();
        until(() -> Events.within(reactor, Duration.ofMillis(50)).isEmpty(), () -> "the error is still reported");

        join(wire.writeAll(packet()));

        assertThat(Events.next(reactor).ready()).isEqualTo(Interest.READ);
    }

    @Test
    void aRequestThatEncodesTooLittleCannotReachPastItsBuffer() {
        assertThatThrownBy(() -> open.ioctl(tun, TUNSETIFF, ByteBuffer.allocate(Integer.BYTES)))
                .hasMessageContainingAll("reactor.invalid", "beyond the 4 bytes");
    }

    private void assertAReadWakes(PosixDescriptor packets, PosixDescriptor wire) {
        IoFuture<Integer> read = packets.readSome(ByteBuffer.allocate(2048));
        Loops.settle(loops.loop());
        assertThat(read).isNotDone();

        join(wire.writeAll(packet()));

        assertThat(join(read)).isEqualTo(PACKET_BYTES);
    }

    private static ByteBuffer packet() {
        return ByteBuffer.allocate(PACKET_BYTES).put(0, (byte) 0x45);
    }

    private PosixDescriptor attach() throws IOException {
        open.ioctl(tun, TUNSETIFF, request(IFF_TUN | IFF_NO_PI));
        return raise();
    }

    /** Brings the interface up without IPv6, which would send packets of its own, and returns a socket that sends on it. */
    private PosixDescriptor raise() throws IOException {
        Files.writeString(Path.of("/proc/sys/net/ipv6/conf", NAME, "disable_ipv6"), "1");
        OwnedHandle socket = loops.keep(open.socket(AF_PACKET, SOCK_RAW, 0));
        open.ioctl(socket, SIOCSIFFLAGS, request(IFF_UP));
        ByteBuffer address = ByteBuffer.allocate(20).order(ByteOrder.nativeOrder());
        open.bind(
                socket,
                address.putShort((short) AF_PACKET)
                        .putInt(4, open.interfaceIndex(NAME))
                        .array());
        return loops.descriptor(socket);
    }

    /** Returns a {@code struct ifreq}. */
    private static ByteBuffer request(int flags) {
        return ByteBuffer.allocate(40)
                .order(ByteOrder.nativeOrder())
                .put(0, NAME.getBytes(US_ASCII))
                .putShort(16, (short) flags);
    }
}
