package io.sluice.contract.serial;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.Command;
import io.sluice.streams.IoFuture;
import io.sluice.streams.ParityException;
import io.sluice.streams.PortBusyException;
import io.sluice.streams.PortDisconnectedException;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.Pty;
import io.sluice.streams.Rs485;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import io.sluice.streams.SerialSettings.FlowControl;
import io.sluice.streams.SerialSettings.Parity;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A serial port on a pseudo-terminal, whose master side plays the device. */
@Tag("posix")
class SerialPortTest {
    private static final SerialSettings PLAIN = SerialSettings.of(9600);
    private static final Duration SOON = Duration.ofMillis(20);

    @RegisterExtension
    final Loops loops = new Loops();

    private PosixDescriptor device;
    private SerialPort port;

    @BeforeEach
    void plug() throws IOException {
        Pty pty = loops.keep(loops.openers().pty());
        device = loops.descriptor(pty.master());
        port = SerialPort.open(loops.loop(), pty.slavePath().toString(), PLAIN);
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "EVEN"})
    void everyByteValuePassesBothWaysAndNoneIsEchoed(Parity parity) throws IOException {
        port.configure(PLAIN.withParity(parity));
        byte[] all = new byte[256];
        for (int i = 0; i < all.length; i++) {
            all[i] = (byte) i;
        }

        device.outputStream().write(all);
        assertThat(port.inputStream(BOUND).readNBytes(all.length)).isEqualTo(all);
        port.outputStream().write(all);
        assertThat(device.inputStream(BOUND).readNBytes(all.length)).isEqualTo(all);

        assertEndsWith(ErrorCode.TIMEOUT, device.readSome(ByteBuffer.allocate(1), SOON));
    }

    @Test
    @Tag("linux")
    void aSilentPortTimesOutEvenIfItWasLeftInAPollingMode() throws IOException {
        port.close();
        stty("-icanon", "min", "0", "time", "0");
        port = SerialPort.open(loops.loop(), port.name(), PLAIN);

        assertEndsWith(ErrorCode.TIMEOUT, port.readSome(ByteBuffer.allocate(1), SOON));
        assertThat(port.isOpen()).isTrue();
    }

    @Test
    @Tag("linux")
    void sttySeesTheSettings() throws IOException {
        SerialSettings next = SerialSettings.of(115_200)
                .withStopBits(2)
                .withParity(Parity.ODD)
                .withFlowControl(FlowControl.RTS_CTS);

        port.configure(next);

        assertThat(stty("-a").split("[\\s;]+"))
                .contains("115200", "cstopb", "parodd", "crtscts", "clocal", "-ixon", "-echo", "-icanon", "-opost");
        assertThat(port.settings()).isEqualTo(next).hasToString("115200 8O2 RTS_CTS");
        assertRefused(ErrorCode.INVALID, () -> port.setRts(false));
        port.configure(SerialSettings.of(250_000));
    }

    @Test
    void xoffHoldsTheOutputUntilXon() throws IOException {
        port.configure(PLAIN.withFlowControl(FlowControl.XON_XOFF));
        join(device.writeAll(bytes("\023a")));
        assertThat(Endings.read(port, 1)).isEqualTo("a");

        IoFuture<Integer> held = port.writeAll(bytes("held"));
        assertEndsWith(ErrorCode.TIMEOUT, device.readSome(ByteBuffer.allocate(1), SOON));
        join(device.writeAll(bytes("\021")));

        assertThat(Endings.read(device, join(held))).isEqualTo("held");
    }

    @Test
    void anUnplugEndsBothDirectionsWithOneErrorAndClosesThePort() {
        IoFuture<Integer> read = port.readSome(ByteBuffer.allocate(1));
        IoFuture<Integer> write = port.writeAll(ByteBuffer.allocate(4 << 20));
        Loops.settle(loops.loop());

        device.close();

        assertThat(failureOf(read))
                .isInstanceOf(PortDisconnectedException.class)
                .hasMessageContaining(port.name())
                .isSameAs(failureOf(write));
        assertThat(port.isOpen()).isFalse();
        assertThat(failureOf(port.readSome(ByteBuffer.allocate(1)))).isInstanceOf(ClosedChannelException.class);
        Loops.assertIdle(loops.loop());
    }

    @Test
    void anUnplugWhileIdleIsReportedToTheNextCall() {
        join(device.closeAsync());

        assertThat(failureOf(port.writeAll(bytes("x")))).isInstanceOf(PortDisconnectedException.class);
    }

    @Test
    @Tag("linux")
    void aChangeOfSettingsThatFindsTheDeviceGoneClosesThePort() {
        join(device.closeAsync());

        assertThatThrownBy(() -> port.configure(PLAIN)).isInstanceOf(PortDisconnectedException.class);
        assertThat(port.isOpen()).isFalse();
    }

    @Test
    void withParityBytesAreCountedAndDiscardedAsWithout() throws IOException {
        port.configure(PLAIN.withParity(Parity.ODD));
        device.outputStream().write(new byte[] {-1, -1, -1});
        InputStream input = port.inputStream(BOUND);
        assertThat(input.read()).isEqualTo(0xFF);
        assertThat(input.available()).isEqualTo(2);

        port.discardInput();

        assertThat(input.available()).isZero();
        join(device.writeAll(bytes("fresh")));
        assertThat(Endings.read(port, 5)).isEqualTo("fresh");
    }

    @Test
    void withParityAReadThatWaitsThroughADiscardLosesNothingThatComesLater() throws IOException {
        port.configure(PLAIN.withParity(Parity.ODD));
        IoFuture<Integer> first = port.readSome(ByteBuffer.allocate(1));

        port.discardInput();
        join(device.writeAll(bytes("fresh")));

        assertThat(join(first)).isOne();
        assertThat(Endings.read(port, 4)).isEqualTo("resh");
    }

    /** With PARMRK turned off behind the port's back, the device can write the mark of a damaged byte itself. */
    @Test
    @Tag("linux")
    void aBulkReadThatMeetsDamageLeavesItsBytesToTheNext() throws IOException {
        port.configure(PLAIN.withParity(Parity.EVEN));
        stty("-parmrk");
        device.outputStream().write(new byte[] {'a', 'b', -1, 0, '?', 'c'});
        InputStream input = port.inputStream(BOUND);

        assertThatThrownBy(() -> input.readNBytes(3)).isInstanceOf(ParityException.class);

        assertThat(input.readNBytes(3)).asString().isEqualTo("abc");
    }

    @Test
    void withParityAHandleThatIsReleasedOrAssignedChangesNoByte() throws IOException {
        byte[] sent = {-1, 'a', -1, 0, 'b'};
        port.configure(PLAIN.withParity(Parity.EVEN));

        PosixDescriptor raw = loops.descriptor(port.release());
        device.outputStream().write(sent);
        assertThat(raw.inputStream(BOUND).readNBytes(sent.length)).isEqualTo(sent);

        port.assign(raw.release());
        device.outputStream().write(sent);
        assertThat(port.inputStream(BOUND).readNBytes(sent.length)).isEqualTo(sent);
    }

    @Test
    void aPortHasOneOwnerAndIsFreeAsSoonAsItIsClosed() throws IOException {
        assertThatThrownBy(() -> SerialPort.open(loops.loop(), port.name(), SerialSettings.of(300)))
                .isInstanceOf(PortBusyException.class);

        for (int i = 0; i < 20; i++) {
            var unused = port.readSome(ByteBuffer.allocate(1));
            join(port.closeAsync());
            port = SerialPort.open(loops.loop(), port.name(), PLAIN);
        }
    }

    @Test
    void staleInputCanBeDiscarded() throws IOException {
        join(device.writeAll(bytes("stale")));
        assertThat(Endings.read(port, 1)).isEqualTo("s");

        port.discardInput();
        port.discardOutput();

        join(device.writeAll(bytes("fresh")));
        assertThat(Endings.read(port, 5)).isEqualTo("fresh");
        assertThat(port.unsent()).isZero();
    }

    @Test
    @Tag("linux")
    void aPseudoTerminalSaysThatItHasNoModemLines() {
        assertThatThrownBy(port::modemLines).hasMessageContaining("no modem lines");
        assertThatThrownBy(() -> port.setDtr(false)).hasMessageContaining("no modem lines");
    }

    @Test
    @Tag("linux")
    void aPortWithoutRs485SaysSoAndStaysUsable() throws IOException {
        assertThatThrownBy(() -> port.enableRs485(Rs485.DEFAULT)).hasMessageContaining("no RS-485 mode");
        port.disableRs485();
        port.configure(PLAIN.withFlowControl(FlowControl.RTS_CTS));

        assertRefused(ErrorCode.INVALID, () -> port.enableRs485(Rs485.DEFAULT));
        assertRefused(ErrorCode.LIMIT, () -> Rs485.DEFAULT.withDelays(0, 101));
    }

    @Test
    void whatIsNoPortOrNoSettingIsRefused(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("file"), "kept").toString();

        assertThatThrownBy(() -> SerialPort.open(loops.loop(), file, PLAIN)).hasMessageContaining("not a serial port");
        assertThatThrownBy(() -> SerialPort.open(loops.loop(), file + "x", PLAIN))
                .isInstanceOf(NoSuchFileException.class);
        assertRefused(ErrorCode.INVALID, () -> SerialPort.open(loops.loop(), "", PLAIN));
        assertRefused(ErrorCode.INVALID, () -> SerialPort.open(loops.loop(), "a\0", PLAIN));
        assertRefused(ErrorCode.LIMIT, () -> SerialSettings.of(0));
        assertRefused(ErrorCode.LIMIT, () -> PLAIN.withDataBits(9));
        assertThat(Path.of(file)).hasContent("kept");
    }

    private String stty(String... arguments) throws IOException {
        List<String> words = new ArrayList<>(List.of("stty", "-F", port.name()));
        words.addAll(List.of(arguments));
        ChildProcess stty = ChildProcess.start(loops.loop(), Command.of(words));
        String output = new String(stty.stdout().inputStream(BOUND).readAllBytes(), UTF_8);
        assertThat(stty.waitFor(BOUND).succeeded()).isTrue();
        return output;
    }
}
