package io.sluice.posix.serial;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.platform.SerialDevices.Device;
import io.sluice.platform.SerialDevices.Usb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The listing, on copies of each system's folders. */
class PosixSerialDevicesTest {
    private static final String HUB = "sys/devices/pci/usb1/";

    private final Map<String, String> sysctl = new HashMap<>();

    @TempDir
    Path root;

    @Test
    void anAdapterHasItsOwnIdentityAndNotItsHubs() throws IOException {
        usb(HUB, "1d6b", "0002");
        usb(HUB + "1-1/", "0403", "6001");
        file(HUB + "1-1/serial", "A600\n");
        file(HUB + "1-1/manufacturer", "FTDI\n");
        file(HUB + "1-1/product", "Câble\n");
        port(HUB + "1-1/1-1:1.0/ttyUSB0", "ttyUSB0");
        link("dev/serial/by-id/usb-FTDI_A600-if00-port0", "dev/ttyUSB0");
        link("dev/serial/by-id/dangling", "dev/gone");
        link("dev/serial/by-path/pci-usb-0:1:1.0-port0", "dev/ttyUSB0");

        assertThat(list("linux"))
                .containsExactly(new Device(
                        root + "/dev/ttyUSB0",
                        root + "/dev/serial/by-id/usb-FTDI_A600-if00-port0",
                        new Usb(0x0403, 0x6001, "A600", "FTDI", "Câble")));
    }

    @Test
    void anAdapterWithoutASerialNumberIsNamedAfterItsSocket() throws IOException {
        usb(HUB + "1-2/", "1a86", "7523");
        port(HUB + "1-2/1-2:1.0", "ttyACM0");
        link("dev/serial/by-id/usb-1a86_USB_Serial-if00", "dev/ttyACM0");
        link("dev/serial/by-path/pci-usb-0:2:1.0", "dev/ttyACM0");

        assertThat(list("linux"))
                .containsExactly(new Device(
                        root + "/dev/ttyACM0",
                        root + "/dev/serial/by-path/pci-usb-0:2:1.0",
                        new Usb(0x1a86, 0x7523, "", "", "")));
    }

    @Test
    void consolesAbsentUartsAndPortsWithoutANodeAreLeftOut() throws IOException {
        port("sys/devices/pnp0", "ttyS0");
        file("sys/class/tty/ttyS0/type", "4\n");
        port("sys/devices/serial8250", "ttyS1");
        file("sys/class/tty/ttyS1/type", "0\n");
        port("sys/devices/amba", "ttyAMA0");
        Files.delete(root.resolve("dev/ttyAMA0"));
        for (String virtual : List.of("tty1", "rfcomm0")) {
            file("sys/class/tty/" + virtual + "/dev", "");
            file("dev/" + virtual, "");
        }

        assertThat(list("linux"))
                .containsExactly(
                        new Device(root + "/dev/rfcomm0", null, null), new Device(root + "/dev/ttyS0", null, null));
    }

    @Test
    void aSystemWithoutSysfsHasNoPorts() throws IOException {
        assertThat(list("linux")).isEmpty();
    }

    @Test
    void macosAndFreebsdListTheirCallOutDevices() throws IOException {
        for (String node :
                "cu.usbserial-A6 tty.usbserial-A6 cuaU0 cuaU0.init cuaU0.lock cuaU1.1 ttyU0".split(" ", -1)) {
            file("dev/" + node, "");
        }

        assertThat(list("macosx")).map(Device::name).containsExactly(root + "/dev/cu.usbserial-A6");
        assertThat(list("freebsd")).map(Device::name).containsExactly(root + "/dev/cuaU0", root + "/dev/cuaU1.1");
    }

    @Test
    void freebsdsPortsHaveTheIdentityOfTheirAdapters() throws IOException {
        String info =
                "vendor=0x%s product=0x%s devclass=0x00 devsubclass=0x00 devproto=0x00 sernum=\"%s\" release=0x0600"
                        + " mode=host intclass=0xff intsubclass=0xff intprotocol=0xff ttyname=%s ttyports=%d";
        sysctl.put("dev.uftdi.3.%pnpinfo", info.formatted("0403", "6001", "A6 00", "U10", 1));
        sysctl.put("dev.u3g.0.%pnpinfo", info.formatted("12d1", "1001", "", "U1", 2));
        for (String node : List.of("cuaU1.0", "cuaU1.1", "cuaU10", "cuau1")) {
            file("dev/" + node, "");
        }
        Usb modem = new Usb(0x12d1, 0x1001, "", "", "");

        assertThat(list("freebsd"))
                .map(Device::usb)
                .containsExactly(modem, modem, new Usb(0x0403, 0x6001, "A6 00", "", ""), null);
    }

    private List<Device> list(String system) throws IOException {
        return new PosixSerialDevices(system, root, name -> sysctl.getOrDefault(name, "")).list();
    }

    private void usb(String device, String vendor, String product) throws IOException {
        file(device + "idVendor", vendor + "\n");
        file(device + "idProduct", product + "\n");
    }

    private void port(String parent, String name) throws IOException {
        link(parent + "/tty/" + name + "/device", parent);
        link("sys/class/tty/" + name, parent + "/tty/" + name);
        file("dev/" + name, "");
    }

    private void file(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }

    private void link(String path, String target) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.createSymbolicLink(root.resolve(path), root.resolve(target));
    }
}
