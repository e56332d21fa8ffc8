package io.sluice.streams;

import java.util.Optional;

/**
 * A port that {@link SerialPort#list} has found.
 *
 * @param name what opens it now, such as {@code /dev/ttyUSB0} or {@code COM3}
 * @param stableName what opens it after a replug or a restart too, if the system keeps such a name
 * @param usb the adapter, if it is on USB and this is not macOS
 */
public record SerialDevice(String name, Optional<String> stableName, Optional<Usb> usb) {
    /**
     * What a USB adapter says of itself. The ports of one adapter share it, and a text that is not known is empty.
     *
     * @param vendorId such as 0x0403
     * @param productId such as 0x6001
     * @param serialNumber tells adapters of one kind apart; cheap ones have none
     * @param manufacturer the maker's name
     * @param product the model's name
     */
    public record Usb(int vendorId, int productId, String serialNumber, String manufacturer, String product) {}
}
