package io.sluice.posix.serial;

import io.sluice.api.OwnedHandle;
import io.sluice.platform.Rs485Lines;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.NativeAccess;
import io.sluice.posix.sys.Variadic;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/** RS-485 through {@code struct serial_rs485}. The kernel drops what a driver lacks, so the result is read back. */
public final class LinuxRs485 implements Rs485Lines {
    /** Makes a request, and returns its result or the negated error. */
    interface Kernel {
        int ioctl(int fd, long request, ByteBuffer settings);
    }

    private static final String FLAGS = "flags";
    private static final String BEFORE = "delay_rts_before_send";
    private static final String AFTER = "delay_rts_after_send";

    private final Kernel kernel;

    /** Refuses any other system than Linux. */
    public LinuxRs485() {
        this(Variadic::ioctl);
    }

    LinuxRs485(Kernel kernel) {
        NativeAccess.require("RS-485 mode", "linux");
        this.kernel = kernel;
    }

    @Override
    public void enable(OwnedHandle port, Mode mode) throws IOException {
        ByteBuffer before = blank();
        check(request(port, "TIOCGRS485", before), port);
        // Termination is a matter of the wiring, which the board's device tree knows.
        int flags = (get(before, FLAGS) & flag("TERMINATE_BUS"))
                | flag("ENABLED")
                | flag(mode.rtsLowToSend() ? "RTS_AFTER_SEND" : "RTS_ON_SEND")
                | (mode.echo() ? flag("RX_DURING_TX") : 0);
        ByteBuffer settings = blank().putInt(offset(FLAGS), flags)
                .putInt(offset(BEFORE), mode.millisBefore())
                .putInt(offset(AFTER), mode.millisAfter());
        check(request(port, "TIOCSRS485", settings), port);
        check(request(port, "TIOCGRS485", settings), port);
        Optional<String> shortfall = shortfall(settings, mode);
        if (shortfall.isPresent()) {
            request(port, "TIOCSRS485", before);
            throw new IOException("the driver of " + port + " " + shortfall.get());
        }
    }

    @Override
    public void disable(OwnedHandle port) throws IOException {
        ByteBuffer settings = blank();
        int result = request(port, "TIOCGRS485", settings);
        if (result != -Abi.constant("ENOTTY")) {
            check(result, port);
            if (has(settings, "ENABLED")) {
                check(request(port, "TIOCSRS485", blank()), port);
            }
        }
    }

    /** A driver whose hardware has one polarity may report neither flag, so only the unusual one is compared. */
    private static Optional<String> shortfall(ByteBuffer actual, Mode mode) {
        if (!has(actual, "ENABLED")) {
            return Optional.of("has no RS-485 mode");
        } else if (has(actual, "RTS_AFTER_SEND") != mode.rtsLowToSend()) {
            return Optional.of("can only " + (mode.rtsLowToSend() ? "raise" : "drop") + " RTS to send");
        } else if (get(actual, BEFORE) != mode.millisBefore() || get(actual, AFTER) != mode.millisAfter()) {
            return Optional.of(
                    "lacks those delays, and chose " + get(actual, BEFORE) + " and " + get(actual, AFTER) + " ms");
        } else if (has(actual, "RX_DURING_TX") != mode.echo()) {
            return Optional.of("cannot turn the echo " + (mode.echo() ? "on" : "off"));
        }
        return Optional.empty();
    }

    private int request(OwnedHandle port, String name, ByteBuffer settings) {
        return kernel.ioctl((int) port.value(), Abi.current().longValue(name), settings);
    }

    private static void check(int result, OwnedHandle port) throws IOException {
        if (result == -Abi.constant("ENOTTY")) {
            throw new IOException("the driver of " + port + " has no RS-485 mode; a USB adapter that switches by itself"
                    + " needs none");
        }
        Errno.orThrow(result, "the RS-485 mode of " + port);
    }

    private static ByteBuffer blank() {
        return ByteBuffer.allocate(Abi.constant("sizeof(struct serial_rs485)")).order(ByteOrder.nativeOrder());
    }

    private static boolean has(ByteBuffer settings, String flag) {
        return (get(settings, FLAGS) & flag(flag)) != 0;
    }

    private static int get(ByteBuffer settings, String field) {
        return settings.getInt(offset(field));
    }

    private static int offset(String field) {
        return Abi.constant("offsetof(struct serial_rs485, " + field + ")");
    }

    private static int flag(String name) {
        return Abi.constant("SER_RS485_" + name);
    }
}
