package io.sluice.streams;

import io.sluice.internal.Arguments;
import java.io.IOException;

/**
 * Says that bytes came to a {@link SerialPort} with the wrong parity or framing, and were dropped. The port stays open,
 * and the next read goes on behind them.
 */
public final class ParityException extends IOException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception for the port of that name. */
    public ParityException(String port) {
        super(Arguments.present(port, "port")
                + " received bytes with the wrong parity or framing; check the settings of both ends, and the wire");
    }
}
