package io.sluice.platform;

import io.sluice.spi.Platform;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The native side of {@code io.sluice.streams.SerialPort.list}. A facet of {@link Platform}. */
@ProviderType
public interface SerialDevices {
    /** One port, as {@code io.sluice.streams.SerialDevice} describes it. */
    record Device(
            String name,
            @Nullable String stableName,
            @Nullable Usb usb) {}

    /** A USB device. A text that is not known is empty. */
    record Usb(int vendorId, int productId, String serialNumber, String manufacturer, String product) {}

    /** Returns the ports that are there now, in any order, and opens none. */
    List<Device> list() throws IOException;
}
