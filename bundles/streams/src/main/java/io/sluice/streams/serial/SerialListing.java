package io.sluice.streams.serial;

import io.sluice.api.Handles;
import io.sluice.internal.Arguments;
import io.sluice.platform.SerialDevices;
import io.sluice.spi.Platform;
import io.sluice.streams.SerialDevice;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Turns the platform's list of ports into the user's. */
public final class SerialListing {
    /** Puts {@code COM2} before {@code COM10}. */
    private static final Comparator<String> BY_NUMBER = Comparator.<String, String>comparing(
                    name -> name.replaceFirst("\\d+$", ""))
            .thenComparingInt(String::length)
            .thenComparing(Comparator.naturalOrder());

    private SerialListing() {}

    /** Returns the ports in the order of their names. */
    public static List<SerialDevice> of(Handles handles) throws IOException {
        return Platform.facetOf(Arguments.present(handles, "handles"), SerialDevices.class).list().stream()
                .map(device -> new SerialDevice(
                        device.name(),
                        Optional.ofNullable(device.stableName()),
                        Optional.ofNullable(device.usb()).map(SerialListing::usb)))
                .sorted(Comparator.comparing(SerialDevice::name, BY_NUMBER))
                .toList();
    }

    private static SerialDevice.Usb usb(SerialDevices.Usb usb) {
        return new SerialDevice.Usb(
                usb.vendorId(), usb.productId(), usb.serialNumber(), usb.manufacturer(), usb.product());
    }
}
