package io.sluice.posix.serial;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.platform.SerialDevices;
import io.sluice.posix.sys.Abi;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds serial ports in sysfs on Linux, and among the call-out devices elsewhere. */
public final class PosixSerialDevices implements SerialDevices {
    private final String system;
    private final Path dev;
    private final Path ttys;
    private final UnaryOperator<String> sysctl;

    /** Looks at this system. */
    public PosixSerialDevices() {
        this(Abi.current().system(), Path.of("/"), BsdUsbPorts::sysctl);
    }

    PosixSerialDevices(String system, Path root, UnaryOperator<String> sysctl) {
        this.system = system;
        this.dev = root.resolve("dev");
        this.ttys = root.resolve("sys/class/tty");
        this.sysctl = sysctl;
    }

    @Override
    public List<Device> list() throws IOException {
        return switch (system) {
            case "linux" -> listLinux();
            case "freebsd" -> listFreebsd();
            default ->
                nodes("cu\\..+")
                        .map(node -> new Device(node.toString(), null, null))
                        .toList();
        };
    }

    /** Each port has a .init and a .lock device beside it. The ports of one adapter are cuaU0.0, cuaU0.1 and so on. */
    private List<Device> listFreebsd() throws IOException {
        Map<String, Usb> adapters = BsdUsbPorts.find(sysctl);
        return nodes("cua(?!.*\\.(init|lock)$).+")
                .map(node -> new Device(
                        node.toString(), null, adapters.get(nameOf(node).replaceAll("^cua|\\.\\d+$", ""))))
                .toList();
    }

    private Stream<Path> nodes(String pattern) throws IOException {
        return entries(dev).stream().filter(node -> nameOf(node).matches(pattern));
    }

    private List<Device> listLinux() throws IOException {
        List<Device> devices = new ArrayList<>();
        for (Path tty : entries(ttys)) {
            Path node = dev.resolve(nameOf(tty).replace('!', '/'));
            try {
                if (isPort(tty) && Files.exists(node)) {
                    Usb usb = usbAbove(tty.toRealPath());
                    devices.add(new Device(node.toString(), stableName(node, usb), usb));
                }
            } catch (NoSuchFileException unplugged) {
                // It went away during the listing.
            }
        }
        return devices;
    }

    /**
     * Returns udev's links to a device, from the folder {@code by-id} or {@code by-path}. A name that the JVM's locale
     * cannot decode would open nothing, and is left out.
     */
    Stream<Path> links(String folder, Path node) {
        try {
            return entries(dev.resolve("serial").resolve(folder)).stream()
                    .filter(link -> nameOf(link).indexOf('\uFFFD') < 0 && leadsTo(link, node));
        } catch (IOException unreadable) {
            return Stream.empty();
        }
    }

    /** Tells whether a link leads to a file. One that is gone or may not be read does not. */
    static boolean leadsTo(Path link, Path file) {
        try {
            return Files.isSameFile(link, file);
        } catch (IOException e) {
            return false;
        }
    }

    /** Returns a folder's entries in order, or none if it does not exist. */
    static List<Path> entries(Path folder) throws IOException {
        List<Path> entries = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
            listing.forEach(entries::add);
        } catch (NoSuchFileException absent) {
            return List.of();
        } catch (DirectoryIteratorException e) {
            throw new IOException("cannot list " + folder, e);
        }
        entries.sort(null);
        return entries;
    }

    /**
     * Consoles and pseudo-terminals have no parent device, and neither have Bluetooth's and USB gadgets' ports. The 8250
     * driver keeps nodes for UARTs that are not there, whose type is 0.
     */
    private static boolean isPort(Path tty) {
        return nameOf(tty).matches("(rfcomm|ttyGS)\\d+")
                || (Files.exists(tty.resolve("device"))
                        && !attribute(tty, "type").equals("0"));
    }

    /** Adapters of one kind that have no serial number share one link in {@code by-id}, so their socket names them. */
    private @Nullable String stableName(Path node, @Nullable Usb usb) {
        boolean unique = usb != null && !usb.serialNumber().isEmpty();
        return Stream.concat(unique ? links("by-id", node) : Stream.empty(), links("by-path", node))
                .map(Path::toString)
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Usb usbAbove(Path tty) {
        for (Path device = tty; device != null; device = device.getParent()) {
            String vendor = attribute(device, "idVendor");
            String product = attribute(device, "idProduct");
            if (vendor.matches("\\p{XDigit}{4}") && product.matches("\\p{XDigit}{4}")) {
                return new Usb(
                        Integer.parseInt(vendor, 16),
                        Integer.parseInt(product, 16),
                        attribute(device, "serial"),
                        attribute(device, "manufacturer"),
                        attribute(device, "product"));
            }
        }
        return null;
    }

    private static String attribute(Path device, String name) {
        try {
            return new String(Files.readAllBytes(device.resolve(name)), UTF_8).strip();
        } catch (IOException absent) {
            return "";
        }
    }

    private static String nameOf(Path file) {
        return String.valueOf(file.getFileName());
    }
}
