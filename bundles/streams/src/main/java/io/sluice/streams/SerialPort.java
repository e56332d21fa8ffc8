package io.sluice.streams;

import io.sluice.api.Handles;
import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.platform.Rs485Lines;
import io.sluice.platform.SerialLines;
import io.sluice.platform.SerialLines.Line;
import io.sluice.spi.Platform;
import io.sluice.streams.queue.PendingOpen;
import io.sluice.streams.queue.PoolOpen;
import io.sluice.streams.serial.SerialChannel;
import io.sluice.streams.serial.SerialListing;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * A serial port in raw mode: every byte passes unchanged, and nothing is echoed. The methods that it adds to a stream wait
 * for the loop as {@link EventLoop#call} does.
 *
 * <p>A port has no end of stream. When its device goes away it closes itself, so that the device can come back under the
 * same name. The read and the write that are pending, or else the next one, end with one {@link
 * PortDisconnectedException}, as does a call on its lines or settings; later calls end as on any closed stream.
 *
 * <p>A write ends when the driver has the bytes. Closing lets the driver send them, and does not hold up the loop. On
 * Windows a write that is cancelled or times out can end with an {@link IOException}, because the driver does not say how
 * much of it was sent. The port stays open.
 */
public final class SerialPort extends HandleStream {
    /** A line that the device at the other end drives. */
    public enum ModemLine {
        /** Clear to send. */
        CTS,
        /** Data set ready. */
        DSR,
        /** Data carrier detect. */
        DCD,
        /** Ring indicator. */
        RI
    }

    private final SerialChannel serial;
    private final SerialLines lines;

    private SerialPort(SerialChannel serial) {
        super(serial);
        this.serial = serial;
        this.lines = serial.lines;
    }

    /**
     * Opens a port such as {@code /dev/ttyUSB0} or {@code COM3}, without waiting for a carrier. A failure leaves nothing
     * open.
     *
     * @throws java.nio.file.NoSuchFileException if the device is not there
     * @throws PortBusyException if it is open already; on POSIX systems, by a program that locks it with {@code flock}
     *     or a {@code LCK..} file. On a loop, also while a close is still sending; any other thread waits for that.
     * @throws IOException if it is no serial port, or will not take the settings
     */
    public static SerialPort open(EventLoop loop, String name, SerialSettings settings) throws IOException {
        return new SerialPort(new SerialChannel(loop, name, settings).opening().now());
    }

    /**
     * Opens a port as {@link #open} does, but has the blocking pool wait for the device, so that a loop can call it.
     *
     * @return the opening; closing it gives up, unless it has ended, and leaves nothing open
     */
    public static IoObject openAsync(
            EventLoop loop, String name, SerialSettings settings, Duration timeout, Callback<SerialPort> callback) {
        return opening(loop, name, settings, timeout).start(SerialPort::new, callback);
    }

    /** Opens a port on the blocking pool. Cancelling the future gives up, and leaves nothing open. */
    public static CompletableFuture<SerialPort> openAsync(
            EventLoop loop, String name, SerialSettings settings, Duration timeout) {
        return opening(loop, name, settings, timeout).start(SerialPort::new, false);
    }

    /**
     * Lists the ports that are there now, by name, whether or not they are in use. It opens none, but asks the system, so
     * a loop leaves it to the blocking pool.
     *
     * @param handles {@link EventLoop#handles}, or those of {@link io.sluice.api.Reactors}
     */
    public static List<SerialDevice> list(Handles handles) throws IOException {
        return SerialListing.of(handles);
    }

    /** Returns the name that the port was opened by. */
    public String name() {
        return serial.port;
    }

    /** Returns the settings in force. */
    public SerialSettings settings() {
        return serial.settings();
    }

    /** Changes the settings at once, for {@link #unsent} bytes too. If the device refuses them, the old ones stand. */
    public void configure(SerialSettings next) throws IOException {
        serial.configure(next);
    }

    /** Raises or drops data terminal ready. It starts raised. */
    public void setDtr(boolean raised) throws IOException {
        serial.command(port -> lines.drive(port, Line.DTR, raised));
    }

    /** Raises or drops request to send. It starts raised. Under {@code RTS_CTS} this is {@code reactor.invalid}. */
    public void setRts(boolean raised) throws IOException {
        requireRtsFree();
        serial.command(port -> lines.drive(port, Line.RTS, raised));
    }

    /** Begins or ends a break. On Linux, beginning one while bytes are {@link #unsent} is an {@link IOException}. */
    public void setBreak(boolean on) throws IOException {
        serial.command(port -> lines.drive(port, Line.BREAK, on));
    }

    /** Returns the lines that are raised. A pseudo-terminal has none to ask, which is an {@link IOException}. */
    public Set<ModemLine> modemLines() throws IOException {
        return serial.query(lines::sense).stream()
                .map(line -> ModemLine.valueOf(line.name()))
                .collect(Collectors.toUnmodifiableSet());
    }

    /**
     * Has the driver switch an RS-485 transmitter with RTS. The mode belongs to the device, and outlasts the close. Under
     * {@code RTS_CTS} this is {@code reactor.invalid}, and on any system but Linux {@code reactor.unsupported_platform}.
     *
     * @throws IOException if the driver lacks the mode or a part of it; the old mode then stands
     */
    public void enableRs485(Rs485 mode) throws IOException {
        Arguments.present(mode, "mode");
        requireRtsFree();
        var wanted = new Rs485Lines.Mode(mode.rtsLowToSend(), mode.millisBefore(), mode.millisAfter(), mode.echo());
        serial.command(port -> rs485().enable(port, wanted));
    }

    /** Ends RS-485 mode, if the port is in it. Linux only, as {@link #enableRs485} is. */
    public void disableRs485() throws IOException {
        serial.command(port -> rs485().disable(port));
    }

    /** Drops what has been received and not read, such as a reply that came too late. Call it between reads. */
    public void discardInput() throws IOException {
        serial.command(serial::dropInput);
    }

    /** Drops what has been written and not sent. */
    public void discardOutput() throws IOException {
        serial.command(port -> lines.discard(port, false));
    }

    /** Returns how many written bytes the driver has yet to send. */
    public int unsent() throws IOException {
        return serial.query(lines::unsent);
    }

    /** Takes over another open port, as {@link HandleHolder#assign} does. Follow with {@link #configure}. */
    @Override
    public void assign(OwnedHandle handle) {
        super.assign(handle);
    }

    private void requireRtsFree() {
        if (settings().flowControl() == SerialSettings.FlowControl.RTS_CTS) {
            throw Arguments.invalid("flow control drives RTS on " + name() + "; turn that off first");
        }
    }

    private Rs485Lines rs485() {
        return Platform.facetOf(serial.loop().handles(), Rs485Lines.class);
    }

    private static PendingOpen<SerialChannel> opening(
            EventLoop loop, String name, SerialSettings settings, Duration timeout) {
        SerialChannel port = new SerialChannel(loop, name, settings);
        return new PoolOpen<>(loop, port, timeout, port.opening());
    }
}
