package io.sluice.itests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The devices of the machine that {@code .ci/vm} starts, for tests with the tag {@code vm}. */
public final class VirtualMachine {
    /** A 16550. */
    public static final String UART = System.getProperty("os.arch").equals("amd64") ? "/dev/ttyS1" : "/dev/ttyS0";

    /** An FTDI adapter, while it is plugged in. */
    public static final String USB = "/dev/ttyUSB0";

    /** The other end of the 16550's wire. Like the next two, it can be open only once at a time. */
    public static final Path FAR_UART = Path.of("/dev/far/uart");

    /** The other end of the adapter's wire. QEMU stops if some hundred writes are left unread there. */
    public static final Path FAR_USB = Path.of("/dev/far/usb");

    /** A line for each of QEMU's trace events that is turned on. */
    public static final Path TRACE = Path.of("/dev/far/trace");

    private static final Path MONITOR = Path.of("/dev/far/monitor");
    private static final Pattern ANSWER = Pattern.compile("\"return\": \"(.*?)(?<!\\\\)\"");
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private static int commands;

    private VirtualMachine() {}

    /** Runs a command of QEMU's monitor, such as {@code system_powerdown}, and returns what it prints. */
    public static synchronized String monitor(String command) throws IOException {
        String id = "\"id\": \"command " + ++commands + "\"";
        try (FileChannel port = FileChannel.open(MONITOR, READ, WRITE)) {
            port.write(UTF_8.encode("{\"execute\": \"qmp_capabilities\"}{\"execute\": \"human-monitor-command\", " + id
                    + ", \"arguments\": {\"command-line\": \"" + command + "\"}}"));
            String reply = awaitLine(port, id);
            Matcher answer = ANSWER.matcher(reply);
            if (!answer.find()) {
                throw new IOException(command + ": " + reply);
            }
            return answer.group(1).replace("\\r\\n", "\n").strip();
        }
    }

    /** Reads from a port up to the end of the first line that contains {@code text}, and returns that line. */
    public static String awaitLine(FileChannel port, String text) throws IOException {
        StringBuilder line = new StringBuilder();
        ByteBuffer next = ByteBuffer.allocate(1);
        while (port.read(next.clear()) > 0) {
            if (next.get(0) != '\n') {
                line.append((char) next.get(0));
            } else if (line.indexOf(text) >= 0) {
                return line.toString();
            } else {
                line.setLength(0);
            }
        }
        throw new EOFException("no line with " + text);
    }

    /** Plugs the adapter in, and returns once its driver has it. */
    public static void plugUsb() throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        String complaint;
        // QEMU frees the wire some time after the last adapter has gone.
        do {
            complaint = monitor("device_add usb-serial,id=adapter,chardev=usb,bus=xhci.0,port=1,serial=SLUICE01");
        } while (complaint.endsWith("is in use") && System.nanoTime() - deadline < 0);
        require(complaint);
        await(() -> Files.exists(Path.of(USB)), USB + " did not appear");
    }

    /** Pulls the adapter out, and returns once its driver has let go. */
    public static void unplugUsb() throws IOException {
        require(monitor("device_del adapter"));
        await(() -> !Files.exists(Path.of(USB)), USB + " did not go");
    }

    private static void require(String complaint) throws IOException {
        if (!complaint.isEmpty()) {
            throw new IOException(complaint);
        }
    }

    private static void await(BooleanSupplier condition, String failure) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError(failure);
            }
            LockSupport.parkNanos(5_000_000);
        }
    }
}
