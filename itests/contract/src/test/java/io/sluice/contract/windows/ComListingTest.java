package io.sluice.contract.windows;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.streams.SerialDevice;
import io.sluice.streams.SerialDevice.Usb;
import io.sluice.streams.SerialPort;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Lists ports that the test has entered in Wine's registry, as their drivers would. */
@EnabledIfSystemProperty(named = "sluice.wine", matches = "true", disabledReason = "it changes the registry")
class ComListingTest extends OnWindows {
    private static final String PORTS = """
            Windows Registry Editor Version 5.00

            [HKEY_LOCAL_MACHINE\\HARDWARE\\DEVICEMAP\\SERIALCOMM]
            "first"="COM201"
            "second"="COM202"
            "third"="COM203"
            "fourth"="COM99"
            """;

    private static final String ADAPTER = """

            [HKEY_LOCAL_MACHINE\\SYSTEM\\CurrentControlSet\\Enum\\%1$s]
            "ClassGUID"="{4d36e978-e325-11ce-bfc1-08002be10318}"
            "Mfg"="Maker"
            "DeviceDesc"="Cable"

            [HKEY_LOCAL_MACHINE\\SYSTEM\\CurrentControlSet\\Enum\\%1$s\\Device Parameters]
            "PortName"="%2$s"
            """;

    private static final String KEYS = PORTS
            + ADAPTER.formatted("USB\\VID_2341&PID_0043\\6493633", "COM201")
            + ADAPTER.formatted("USB\\VID_1A86&PID_7523\\5&2A1B&0&2", "COM202")
            + ADAPTER.formatted("FTDIBUS\\VID_0403+PID_6001+A6004CCFA\\0000", "COM203")
            + ADAPTER.formatted("USB\\VID_10C4&PID_EA60\\0001", "COM204");

    @TempDir
    Path folder;

    @AfterEach
    void removeTheKeys() throws Exception {
        enter(KEYS.replaceAll("=\".*", "=-").replaceAll("\\[(?=.*Enum)", "[-"));
    }

    @Test
    void portsComeInOrderWithTheIdentityOfTheirAdapters() throws Exception {
        enter(KEYS);

        assertThat(SerialPort.list(handles))
                .filteredOn(device -> device.name().matches("COM(99|20\\d)"))
                .containsExactly(
                        new SerialDevice("COM99", Optional.of("COM99"), Optional.empty()),
                        adapter("COM201", 0x2341, 0x0043, "6493633"),
                        adapter("COM202", 0x1A86, 0x7523, ""),
                        adapter("COM203", 0x0403, 0x6001, "A6004CCF"));
    }

    private static SerialDevice adapter(String name, int vendor, int product, String serialNumber) {
        return new SerialDevice(
                name, Optional.of(name), Optional.of(new Usb(vendor, product, serialNumber, "Maker", "Cable")));
    }

    private void enter(String keys) throws IOException, InterruptedException {
        Path file = Files.writeString(folder.resolve("ports.reg"), "\uFEFF" + keys, StandardCharsets.UTF_16LE);
        Process reg = new ProcessBuilder("reg", "import", file.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(reg.waitFor()).isZero();
        reg.destroy();
    }
}
