package io.sluice.streams.serial;

import io.sluice.api.Event;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.platform.SerialLines;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Platform;
import io.sluice.streams.ParityException;
import io.sluice.streams.PortBusyException;
import io.sluice.streams.PortDisconnectedException;
import io.sluice.streams.SerialSettings;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.Failures;
import io.sluice.streams.queue.PoolOpen;
import io.sluice.streams.transfer.HandleStreamChannel;
import io.sluice.streams.transfer.ReadCall;
import io.sluice.streams.transfer.ReadQueue;
import io.sluice.streams.transfer.WriteQueue;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A serial port, which closes itself when its device goes away. Its own methods are safe from any thread. */
public final class SerialChannel extends HandleStreamChannel {
    /** The system's calls. */
    public final SerialLines lines;

    /** The name that the port was opened by. */
    public final String port;

    private volatile SerialSettings settings;

    /** Whether the handle's driver marks damaged bytes. That of an assigned handle does not, until it is configured. */
    private volatile boolean marking;

    private @Nullable PortDisconnectedException disconnection;
    private MarkedInput marked = new MarkedInput();

    /** Where the read in progress leaves its bytes, or null if it reads into its call's target. */
    private @Nullable MarkedInput filling;

    /** Creates a closed port, or throws {@code reactor.invalid}. */
    public SerialChannel(EventLoop loop, String port, SerialSettings settings) {
        super(loop);
        this.lines = Platform.facetOf(loop.handles(), SerialLines.class);
        this.port = Arguments.present(port, "the name");
        this.settings = Arguments.present(settings, "settings");
        if (port.isBlank()) {
            throw Arguments.invalid("the port's name is empty; use one such as /dev/ttyUSB0 or COM3");
        }
    }

    /** Returns the steps that open the device. */
    public PoolOpen.Steps<OwnedHandle, SerialChannel> opening() {
        return new PoolOpen.HandleSteps<>(this, this::openDevice);
    }

    /** Returns the settings in force. */
    public SerialSettings settings() {
        return settings;
    }

    /** Changes the settings, or leaves the old ones. */
    public void configure(SerialSettings next) throws IOException {
        Arguments.present(next, "settings");
        command(handle -> {
            boolean wasMarking = marking;
            apply(handle, next);
            if (marking != wasMarking) {
                // What the driver holds would be read by the wrong rule, and so would a read in progress.
                lines.discard(handle, true);
                reads.recall();
            }
        });
    }

    /** Like {@link #withHandle}, but a device that has gone closes the port. */
    public <T> T query(HandleCall<T> call) throws IOException {
        return withHandle(handle -> {
            try {
                return call.apply(handle);
            } catch (IOException e) {
                throw isGone(handle) ? disconnect(e) : e;
            }
        });
    }

    /** Like {@link #query}, for a call that has no result. */
    public void command(HandleAction action) throws IOException {
        var unused = query(handle -> {
            action.apply(handle);
            return handle;
        });
    }

    /** Drops what has been received and not read. On the loop's thread. */
    public void dropInput(OwnedHandle handle) throws IOException {
        lines.discard(handle, true);
        reads.dropKept();
        marked = new MarkedInput();
        if (filling != null && !reads.isStopping()) {
            filling = marked;
        }
    }

    @Override
    public long unsent() {
        try {
            return lines.unsent(outputRegistration().handle());
        } catch (IOException gone) {
            return 0;
        }
    }

    @Override
    public String toString() {
        return kind() + " " + port;
    }

    @Override
    protected String kind() {
        return "serial port";
    }

    @Override
    protected void check(OwnedHandle handle) {
        require(OwnedHandle.Type.DEVICE, handle, "a serial port");
    }

    @Override
    protected void replaced() {
        disconnection = null;
        marking = false;
        marked = new MarkedInput();
    }

    /** The handle's next owner knows nothing of marks. */
    @Override
    protected void released(OwnedHandle handle) {
        try {
            if (marking) {
                lines.configure(handle, mode(settings, false));
            }
        } catch (IOException gone) {
            // No more bytes will come.
        }
        marking = false;
    }

    @Override
    protected boolean isDuplex() {
        return true;
    }

    @Override
    protected int available() throws IOException {
        return marking || !marked.isEmpty() ? -1 : super.available();
    }

    @Override
    protected void read(ReadQueue queue, ReadCall call) throws IOException {
        filling = null;
        if (!marked.isEmpty()) {
            supply(queue, marked);
        } else if (marking) {
            filling = marked;
            queue.track(queue.reactor().read(registration(), queue.leanestPool(), queue));
        } else {
            super.read(queue, call);
        }
    }

    @Override
    protected void readEnded(ReadQueue queue, Event event) {
        Throwable failure = failure(queue, event);
        if (filling != null && event.result() > 0) {
            filling.add(event.buffer().readable());
            event.buffer().release();
            supply(queue, filling);
        } else {
            queue.received(event, Math.max(event.result(), 0), failure);
        }
    }

    @Override
    protected void writeEnded(WriteQueue queue, Event event) {
        Throwable failure = failure(queue, event);
        queue.sent(event.result(), failure);
    }

    private void supply(ReadQueue queue, MarkedInput input) {
        ByteBuffer good = input.good();
        if (good != null) {
            queue.supply(good);
        } else if (input.isEmpty()) {
            queue.stepEndedSoon(null);
        } else {
            input.skipError();
            queue.stepEndedSoon(new ParityException(port));
        }
    }

    /** An error alone does not tell: a USB driver gives the same one for a request that its device lacks. */
    private boolean isGone(OwnedHandle handle) {
        try {
            var unused = lines.unsent(handle);
            return false;
        } catch (IOException e) {
            return true;
        }
    }

    private PortDisconnectedException disconnect(@Nullable Throwable cause) {
        PortDisconnectedException gone = new PortDisconnectedException(port, cause);
        disconnection = gone;
        if (isClosing()) {
            closing().fail(gone);
        }
        closeItself();
        return gone;
    }

    /** A terminal that has hung up reads as ended. Drivers differ in the error that they give, and all are final. */
    private @Nullable Throwable failure(CallQueue queue, Event event) {
        Throwable failure = event.failure();
        boolean gone = event.result() == Event.END_OF_STREAM
                || (failure instanceof IOException && !wasStopped(event.osError()));
        if (gone && (isLive() || (isClosing() && queue == writes))) {
            return disconnect(failure);
        }
        if (disconnection != null && (gone || failure != null)) {
            return disconnection;
        }
        return gone ? Failures.CANCELLED : failure;
    }

    /** Tells whether an error is only how Windows ends a write that was cancelled or timed out. */
    private boolean wasStopped(@Nullable OsError error) {
        return !writes.isIdle()
                && (isLive() || isClosing())
                && (writes.isStopping() || Deadlines.hasPassed(writes.current().deadline()))
                && error != null
                && error.name().equals("ERROR_OPERATION_ABORTED");
    }

    private OwnedHandle openDevice() throws IOException {
        OwnedHandle handle;
        try {
            if (EventLoop.current().isEmpty()) {
                lines.awaitClosed(port);
            }
            handle = lines.open(port);
        } catch (SerialLines.Busy e) {
            PortBusyException busy = new PortBusyException(port);
            if (e.getMessage() != null) {
                busy.initCause(e);
            }
            throw busy;
        }
        try {
            ((NativeHandle) handle).name(port);
            apply(handle, settings);
            if (marking) {
                lines.discard(handle, true);
            }
            return handle;
        } catch (IOException | RuntimeException e) {
            handle.close();
            throw e;
        }
    }

    private void apply(OwnedHandle handle, SerialSettings next) throws IOException {
        boolean marks = next.parityChecked() && next.parity() != SerialSettings.Parity.NONE && lines.canMark();
        try {
            lines.configure(handle, mode(next, marks));
        } catch (IOException e) {
            throw new IOException(port + " cannot be set to " + next + ": " + e.getMessage(), e);
        }
        settings = next;
        marking = marks;
    }

    private static SerialLines.Mode mode(SerialSettings settings, boolean marks) {
        return new SerialLines.Mode(
                settings.baud(),
                settings.dataBits(),
                SerialLines.Parity.valueOf(settings.parity().name()),
                settings.stopBits() == 2,
                settings.flowControl() == SerialSettings.FlowControl.RTS_CTS,
                settings.flowControl() == SerialSettings.FlowControl.XON_XOFF,
                marks);
    }
}
