package io.sluice.platform;

import io.sluice.api.OwnedHandle;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** The native side of {@code io.sluice.streams.SerialPort}, which validates each call. A facet of {@link Platform}. */
@ProviderType
public interface SerialLines {
    /** The parity bit. */
    enum Parity {
        /** There is none. */
        NONE,
        /** It makes the number of ones odd. */
        ODD,
        /** It makes the number of ones even. */
        EVEN,
        /** It is always one. */
        MARK,
        /** It is always zero. */
        SPACE
    }

    /** A line that the port drives or senses. */
    enum Line {
        /** Data terminal ready; driven. */
        DTR,
        /** Request to send; driven. */
        RTS,
        /** The break condition; driven. */
        BREAK,
        /** Clear to send; sensed. */
        CTS,
        /** Data set ready; sensed. */
        DSR,
        /** Data carrier detect; sensed. */
        DCD,
        /** Ring indicator; sensed. */
        RI
    }

    /**
     * How characters go over the wire.
     *
     * @param longStop whether there are two stop bits, or one and a half after five data bits
     * @param marked whether 0xFF 0x00 comes before each damaged byte, and a good 0xFF is doubled
     */
    record Mode(
            int baud, int dataBits, Parity parity, boolean longStop, boolean rtsCts, boolean xonXoff, boolean marked) {
        /** A receiver loses step if its rate is much further off than this share. */
        private static final double RATE_TOLERANCE = 0.03;

        /** Tells whether the rate that a driver has chosen is near enough. */
        public boolean toleratesRate(int actual) {
            return Math.abs((double) actual - baud) <= RATE_TOLERANCE * baud;
        }
    }

    /** Tells whether a mode can be {@link Mode#marked}. */
    default boolean canMark() {
        return false;
    }

    /** Waits for as long as the port's last owner in this process may take to send what it had left. */
    default void awaitClosed(String name) throws IOException {}

    /** Opens a port for this process alone and leaves its mode as it is. One that is taken is a {@link Busy}. */
    OwnedHandle open(String name) throws IOException;

    /** Makes a port raw, in this mode. If the device will not have all of it, this throws and the old mode stands. */
    void configure(OwnedHandle port, Mode mode) throws IOException;

    /** Raises or drops a driven line. */
    void drive(OwnedHandle port, Line line, boolean raised) throws IOException;

    /** Returns the sensed lines that are raised. */
    Set<Line> sense(OwnedHandle port) throws IOException;

    /** Drops the bytes that were received and not read, or those that were written and not sent. */
    void discard(OwnedHandle port, boolean input) throws IOException;

    /** Returns how many written bytes the driver has yet to send. */
    int unsent(OwnedHandle port) throws IOException;

    /** Says that another program, or another part of this one, has the port open. */
    final class Busy extends IOException {
        private static final long serialVersionUID = 1L;

        /** Creates the exception. */
        public Busy() {}

        /** Creates the exception with what is known of the owner. */
        public Busy(String owner) {
            super(owner);
        }
    }
}
