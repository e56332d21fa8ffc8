package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.platform.SerialLines;
import io.sluice.platform.SerialLines.Line;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A serial port in raw mode: every byte passes unchanged, and nothing is echoed. The methods that it adds to a stream wait
 * for the loop as {@link EventLoop#call} does.
 *
 * <p>A port has no end of stream. When its device goes away it closes itself, so that the device can come back under the
 * same name. The read and the write that are pending, or else the next one, end with one {@link
 * PortDisconnectedException}; later calls end as on any closed stream.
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

    private final SerialLines lines;
    private final String name;
    private volatile SerialSettings settings;
    private @Nullable PortDisconnectedException disconnection;

    private SerialPort(EventLoop loop, String name, SerialSettings settings) {
        super(loop);
        this.lines = Platform.facetOf(loop.handles(), SerialLines.class);
        this.name = Arguments.present(name, "the name");
        this.settings = Arguments.present(settings, "settings");
    }

    /**
     * Opens a port such as {@code /dev/ttyUSB0} or {@code COM3}, without waiting for a carrier. A failure leaves nothing
     * open.
     *
     * @throws java.nio.file.NoSuchFileException if the device is not there
     * @throws PortBusyException if it is open already; on POSIX systems, by a program that locks it with {@code flock}
     * @throws IOException if it is no serial port, or will not take the settings
     */
    public static SerialPort open(EventLoop loop, String name, SerialSettings settings) throws IOException {
        SerialPort port = new SerialPort(loop, name, settings);
        if (name.isBlank()) {
            throw Arguments.invalid("the port's name is empty; use one such as /dev/ttyUSB0 or COM3");
        }
        try (OwnedHandle handle = port.lines.open(name)) {
            port.apply(handle, settings);
            port.hold(handle);
            return port;
        } catch (SerialLines.Busy e) {
            throw new PortBusyException(name);
        }
    }

    /** Returns the name that the port was opened by. */
    public String name() {
        return name;
    }

    /** Returns the settings in force. */
    public SerialSettings settings() {
        return settings;
    }

    /** Changes the settings at once, for {@link #unsent} bytes too. If the device refuses them, the old ones stand. */
    public void configure(SerialSettings next) throws IOException {
        Arguments.present(next, "settings");
        onHandle(port -> apply(port, next));
    }

    /** Raises or drops data terminal ready. It starts raised. */
    public void setDtr(boolean raised) throws IOException {
        onHandle(port -> lines.drive(port, Line.DTR, raised));
    }

    /** Raises or drops request to send. It starts raised. Under {@code RTS_CTS} this is {@code reactor.invalid}. */
    public void setRts(boolean raised) throws IOException {
        if (settings.flowControl() == SerialSettings.FlowControl.RTS_CTS) {
            throw Arguments.invalid("flow control drives RTS on " + name + "; turn that off first");
        }
        onHandle(port -> lines.drive(port, Line.RTS, raised));
    }

    /** Begins or ends a break. On Linux, beginning one while bytes are {@link #unsent} is an {@link IOException}. */
    public void setBreak(boolean on) throws IOException {
        onHandle(port -> lines.drive(port, Line.BREAK, on));
    }

    /** Returns the lines that are raised. A pseudo-terminal has none to ask, which is an {@link IOException}. */
    public Set<ModemLine> modemLines() throws IOException {
        return withHandle(lines::sense).stream()
                .map(line -> ModemLine.valueOf(line.name()))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Drops what has been received and not read, such as a reply that came too late. Call it between reads. */
    public void discardInput() throws IOException {
        onHandle(port -> {
            lines.discard(port, true);
            input.forget();
        });
    }

    /** Drops what has been written and not sent. */
    public void discardOutput() throws IOException {
        onHandle(port -> lines.discard(port, false));
    }

    /** Returns how many written bytes the driver has yet to send. */
    public int unsent() throws IOException {
        return withHandle(lines::unsent);
    }

    /** Takes over another open port, as {@link HandleHolder#assign} does. Follow with {@link #configure}. */
    @Override
    public void assign(OwnedHandle handle) {
        super.assign(handle);
    }

    @Override
    public String toString() {
        return "serial port " + name;
    }

    @Override
    void check(OwnedHandle handle) {
        require(OwnedHandle.Type.DEVICE, handle, "a serial port");
    }

    @Override
    void replaced() {
        super.replaced();
        disconnection = null;
    }

    /** A terminal that has hung up reads as ended. Drivers differ in the error that they give, and all are final. */
    @Override
    void stepEnded(Flow flow, Event event) {
        long bytes = event.result();
        Throwable failure = event.failure();
        boolean gone = bytes == Event.END_OF_STREAM
                || (failure instanceof IOException
                        && !(failure instanceof ClosedChannelException)
                        && !wasStopped(flow, event.osError()));
        if (gone && isLive()) {
            disconnection = new PortDisconnectedException(name, failure);
            close();
        }
        if (disconnection != null && (gone || failure != null)) {
            flow.moved(Math.max(bytes, 0), disconnection);
        } else {
            flow.moved(Math.max(bytes, 0), gone ? Lane.CANCELLED : failure);
        }
    }

    /** Tells whether an error is only how Windows ends a write that was cancelled or timed out. */
    private boolean wasStopped(Flow flow, @Nullable OsError error) {
        return isLive()
                && (flow.isCancelled() || Lane.hasPassed(flow.deadlineNanos()))
                && error != null
                && error.name().equals("ERROR_OPERATION_ABORTED");
    }

    private void apply(OwnedHandle port, SerialSettings next) throws IOException {
        try {
            lines.configure(port, next.mode());
        } catch (IOException e) {
            throw new IOException(name + " cannot be set to " + next + ": " + e.getMessage(), e);
        }
        settings = next;
    }
}
