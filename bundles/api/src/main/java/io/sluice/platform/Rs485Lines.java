package io.sluice.platform;

import io.sluice.api.OwnedHandle;
import io.sluice.spi.Platform;
import java.io.IOException;
import org.osgi.annotation.versioning.ProviderType;

/** The native side of {@code io.sluice.streams.Rs485}. A facet of Linux's {@link Platform}. */
@ProviderType
public interface Rs485Lines {
    /** How the driver turns the bus around. */
    record Mode(boolean rtsLowToSend, int millisBefore, int millisAfter, boolean echo) {}

    /** Has the driver switch the transmitter. If it will not have all of the mode, this throws and the old one stands. */
    void enable(OwnedHandle port, Mode mode) throws IOException;

    /** Ends RS-485 mode, if the port is in it. */
    void disable(OwnedHandle port) throws IOException;
}
