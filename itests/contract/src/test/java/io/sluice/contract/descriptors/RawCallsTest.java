package io.sluice.contract.descriptors;

import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.join;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.streams.Openers;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.Pty;
import io.sluice.streams.TcpListener;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.NetworkInterface;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The calls that take the system's own numbers: {@code ioctl}, and those of a raw socket. */
@Tag("linux")
class RawCallsTest {
    private static final int AF_INET = 2;
    private static final int SOCK_STREAM = 1;
    private static final int SOCK_DGRAM = 2;
    private static final int SOL_SOCKET = 1;
    private static final int SO_TYPE = 3;
    private static final int SO_ERROR = 4;
    private static final int ECONNREFUSED = 111;
    private static final int FIONREAD = 0x541B;
    private static final int FIONBIO = 0x5421;
    private static final int FIOASYNC = 0x5452;
    private static final int TCFLSH = 0x540B;
    private static final int TIOCGPTN = 0x80045430;
    private static final int TIOCGWINSZ = 0x5413;
    private static final int TIOCSWINSZ = 0x5414;
    private static final int SIOCGIFCONF = 0x8912;
    private static final int SPI_IOC_MESSAGE_2 = 0x40406B00;
    private static final int SNDRV_CTL_IOCTL_ELEM_READ = 0xC4C85512;

    @RegisterExtension
    final Loops loops = new Loops();

    private final Openers open = loops.openers();

    @Test
    void anIoctlWorksOnTheRemainingBytesOfItsBuffer() throws IOException {
        Pty pty = loops.keep(open.pty());
        ByteBuffer size = ByteBuffer.wrap(new byte[] {9, 24, 0, 80, 0, 0, 0, 0, 0}, 1, 8);
        ByteBuffer answer = ByteBuffer.allocateDirect(12).put((byte) 7).put(11, (byte) 7);

        open.ioctl(pty.master(), TIOCSWINSZ, size);

        assertThat(open.ioctl(pty.slave(), TIOCGWINSZ, answer)).isZero();
        assertThat(answer.position()).isOne();
        assertThat(answer.clear()).isEqualTo(ByteBuffer.wrap(new byte[] {7, 24, 0, 80, 0, 0, 0, 0, 0, 0, 0, 7}));
    }

    @Test
    void anIoctlReachesADescriptorThatIsAssigned() throws IOException {
        HandlePair pipe = open.pipe();
        loops.descriptor(pipe.first());
        join(loops.descriptor(pipe.second()).writeAll(bytes("abc")));
        ByteBuffer count = nativeOrder(4);

        open.ioctl(pipe.first(), FIONREAD, count);

        assertThat(count.getInt(0)).isEqualTo(3);
    }

    @Test
    void aBufferShorterThanTheRequestEncodesIsRefused() throws IOException {
        Pty pty = loops.keep(open.pty());
        ByteBuffer number = nativeOrder(4);

        assertThatThrownBy(() -> open.ioctl(pty.master(), TIOCGPTN, nativeOrder(3)))
                .hasMessage("reactor.invalid: ioctl 0x80045430 takes 4 bytes, and the buffer has 3");
        open.ioctl(pty.master(), TIOCGPTN, number);
        assertThat(pty.slavePath()).hasFileName(Integer.toString(number.getInt(0)));
    }

    @Test
    void aRequestThatEncodesNoSizeCannotWritePastTheBuffer() throws IOException {
        Pty pty = loops.keep(open.pty());
        for (int length = 0; length < 8; length++) {
            ByteBuffer tooShort = ByteBuffer.wrap("x".repeat(length).getBytes(US_ASCII));

            assertThatThrownBy(() -> open.ioctl(pty.master(), TIOCGWINSZ, tooShort))
                    .hasMessageContainingAll("reactor.invalid", "beyond the " + length + " bytes");
            assertThat(tooShort).isEqualTo(bytes("x".repeat(length)));
        }
    }

    @Test
    void aNumberIsPassedAsItIsAndIsNeverAnAddress() throws IOException {
        Pty pty = loops.keep(open.pty());

        assertThat(open.ioctl(pty.slave(), TCFLSH, 2)).isZero();
        assertThatThrownBy(() -> open.ioctl(pty.slave(), TCFLSH, 3)).hasMessageContaining("EINVAL");
        assertThatThrownBy(() -> open.ioctl(pty.slave(), TIOCGWINSZ, 0xFFFF)).hasMessageContaining("needs a buffer");
        assertRefused(ErrorCode.LIMIT, () -> open.ioctl(pty.slave(), TIOCGWINSZ, 0x10000));
        assertRefused(ErrorCode.LIMIT, () -> open.ioctl(pty.slave(), TIOCGWINSZ, -1));
    }

    @Test
    void whatCouldHarmTheProcessIsRefused() throws IOException {
        OwnedHandle socket = loops.keep(open.socketPair()).first();
        for (int request : new int[] {FIONBIO, FIOASYNC, SIOCGIFCONF, SPI_IOC_MESSAGE_2}) {
            assertThatThrownBy(() -> open.ioctl(socket, request, nativeOrder(64)))
                    .hasMessageContainingAll("reactor.invalid", "is refused");
        }
        assertRefused(
                ErrorCode.INVALID,
                () -> open.ioctl(socket, FIONREAD, nativeOrder(4).asReadOnlyBuffer()));
        assertRefused(ErrorCode.LIMIT, () -> open.ioctl(socket, FIONREAD, nativeOrder(65_537)));
    }

    @Test
    void aRequestThatDiffersFromARefusedOneInItsSizeReachesTheKernel() throws IOException {
        OwnedHandle socket = loops.keep(open.socketPair()).first();

        assertThatThrownBy(() -> open.ioctl(socket, SNDRV_CTL_IOCTL_ELEM_READ, nativeOrder(1224)))
                .isInstanceOf(IOException.class);
    }

    @Test
    void anInterfaceIsFoundByItsWholeName() throws IOException {
        assertThat(open.interfaceIndex("lo"))
                .isEqualTo(NetworkInterface.getByName("lo").getIndex());
        for (String name : new String[] {"", "l", "lo".repeat(20)}) {
            assertThatThrownBy(() -> open.interfaceIndex(name)).isInstanceOf(SocketException.class);
        }
        assertRefused(ErrorCode.INVALID, () -> open.interfaceIndex("lo\0"));
    }

    @Test
    void anOptionIsAsLongAsTheSystemMakesIt() throws IOException {
        OwnedHandle socket = loops.keep(open.socket(AF_INET, SOCK_DGRAM, 0));

        assertThat(open.getOption(socket, SOL_SOCKET, SO_TYPE, 64))
                .isEqualTo(nativeOrder(4).putInt(SOCK_DGRAM).array());
        assertThatThrownBy(() -> open.getOption(socket, SOL_SOCKET, 9999, 4)).isInstanceOf(IOException.class);
    }

    @Test
    void aDatagramSocketIsConnectedAtOnce() throws IOException {
        DatagramSocket peer = loops.keep(new DatagramSocket(Loops.anyPort()));
        OwnedHandle socket = open.socket(AF_INET, SOCK_DGRAM, 0);
        DatagramPacket packet = new DatagramPacket(new byte[8], 8);

        assertThat(open.connect(socket, loopback(peer.getLocalPort()))).isTrue();

        join(loops.descriptor(socket).writeAll(bytes("abc")));
        peer.receive(packet);
        assertThat(packet.getLength()).isEqualTo(3);
    }

    @Test
    void aWaitToWriteEndsWithTheConnection() throws IOException {
        TcpListener listener = TcpListener.open(loops.loop(), Loops.anyPort());
        OwnedHandle socket = open.socket(AF_INET, SOCK_STREAM, 0);

        assertThat(open.connect(socket, loopback(listener.localAddress().getPort())))
                .isFalse();

        PosixDescriptor stream = loops.descriptor(socket);
        assertThat(join(stream.await(Interest.WRITE))).isEqualTo(Interest.WRITE);
        join(stream.writeAll(bytes("abc")));
        assertThat(Endings.read(join(listener.accept()), 3)).isEqualTo("abc");
    }

    @Test
    void aConnectionThatFailsLaterLeavesItsError() throws IOException {
        Socket deaf = loops.keep(new Socket());
        deaf.bind(Loops.anyPort());
        OwnedHandle socket = open.socket(AF_INET, SOCK_STREAM, 0);

        assertThat(open.connect(socket, loopback(deaf.getLocalPort()))).isFalse();

        join(loops.descriptor(socket).await(Interest.WRITE));
        assertThat(open.getOption(socket, SOL_SOCKET, SO_ERROR, 4))
                .isEqualTo(nativeOrder(4).putInt(ECONNREFUSED).array());
    }

    private static byte[] loopback(int port) {
        return nativeOrder(16)
                .putShort((short) AF_INET)
                .order(ByteOrder.BIG_ENDIAN)
                .putShort((short) port)
                .put(new byte[] {127, 0, 0, 1})
                .array();
    }

    private static ByteBuffer nativeOrder(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    }
}
