package io.sluice.streams;

import io.sluice.internal.Arguments;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Says that a {@link SerialPort}'s device was unplugged or hung up. The port has closed itself. */
public final class PortDisconnectedException extends IOException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception for the port of that name. */
    public PortDisconnectedException(String port, @Nullable Throwable cause) {
        super(Arguments.present(port, "port") + " was disconnected; open it again when the device is back", cause);
    }
}
