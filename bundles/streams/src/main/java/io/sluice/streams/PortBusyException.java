package io.sluice.streams;

import io.sluice.internal.Arguments;
import java.nio.file.FileSystemException;

/** Says that a {@link SerialPort} is open already, in this process or in another. */
public final class PortBusyException extends FileSystemException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception for the port of that name. */
    public PortBusyException(String port) {
        super(Arguments.present(port, "port"), null, "the port is in use, by this program or by another");
    }
}
