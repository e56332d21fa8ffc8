package io.sluice.posix.handle;

import static io.sluice.posix.sys.NativeAccess.result;

import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.internal.Log;
import io.sluice.internal.Providers;
import io.sluice.platform.SerialLines;
import io.sluice.posix.serial.LockFiles;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.FileStatus;
import io.sluice.posix.sys.NativeAccess;
import io.sluice.posix.sys.Variadic;
import io.sluice.spi.PoolProvider;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Opens and controls terminals as serial ports. */
public final class PosixSerialLines implements SerialLines {
    private static final Log LOG = new Log("io.sluice.posix");
    private static final Abi ABI = Abi.current();
    private static final boolean LINUX = ABI.has("TCGETS2");
    private static final String IOSSIOSPEED = "_IOW('T', 2, speed_t)";
    private static final TerminalClose CLOSE = new TerminalClose(new CurrentKernel(), Duration.ofSeconds(30));
    private static final int ANY_USUAL_RATE = 9600;
    private static final Map<Line, String> SENSED =
            Map.of(Line.CTS, "TIOCM_CTS", Line.DSR, "TIOCM_DSR", Line.DCD, "TIOCM_CD", Line.RI, "TIOCM_RI");

    // The major device numbers of Linux's pseudo-terminals, on the slave side.
    private static final int FIRST_PTY_MAJOR = 136;
    private static final int LAST_PTY_MAJOR = 143;

    @Override
    public OwnedHandle open(String name) throws IOException {
        LockFiles locks = LockFiles.of(name);
        locks.check();
        ClosingTerminals.await(name, false);
        PosixHandle port = openDevice(name);
        try {
            if (port.type() != OwnedHandle.Type.DEVICE || read(port.fd(), new Termios(ABI)) < 0) {
                throw new FileSystemException(name, null, "it is not a serial port");
            }
            int locked = result(Calls.flock(port.fd(), ABI.value("LOCK_EX") | ABI.value("LOCK_NB")));
            if (locked == -Errno.EAGAIN) {
                throw new Busy();
            }
            port.markSerial();
            locks.take(port.fd());
            return port;
        } catch (IOException | RuntimeException e) {
            port.close();
            throw e;
        }
    }

    @Override
    public void awaitClosed(String name) throws IOException {
        ClosingTerminals.await(name, true);
    }

    @Override
    public boolean canMark() {
        return true;
    }

    @Override
    public void configure(OwnedHandle port, Mode mode) throws IOException {
        int fd = PosixHandle.of(port).fd();
        Termios before = new Termios(ABI);
        Errno.orThrow(read(fd, before), "reading its attributes");
        PosixHandle.of(port).markSerial();
        Termios wanted = before.in(mode);
        try {
            Errno.orThrow(writeAnyRate(fd, wanted, mode.baud()), "the driver refuses");
            Termios actual = new Termios(ABI);
            Errno.orThrow(read(fd, actual), "reading its attributes");
            if (LINUX) {
                actual.setRate(BaudGenerator.rate(fd, actual.get("c_ospeed")));
            }
            Optional<String> shortfall = isLinuxPty(fd) ? Optional.empty() : actual.shortfall(mode);
            if (shortfall.isPresent()) {
                throw new IOException(shortfall.get());
            }
        } catch (IOException e) {
            writeAnyRate(fd, before, before.get("c_ospeed"));
            throw e;
        }
    }

    @Override
    public void drive(OwnedHandle port, Line line, boolean raised) throws IOException {
        int fd = PosixHandle.of(port).fd();
        // Linux sends what is queued before it begins a break, and sets no limit on that wait.
        if (LINUX && line == Line.BREAK && raised && unsent(fd) > 0) {
            throw new IOException("a break would hold up the loop until the output has been sent; wait until nothing"
                    + " is unsent, or discard the output");
        }
        int result = line == Line.BREAK
                ? Variadic.ioctl(fd, ABI.longValue(raised ? "TIOCSBRK" : "TIOCCBRK"), 0)
                : Variadic.ioctl(
                        fd, ABI.longValue(raised ? "TIOCMBIS" : "TIOCMBIC"), new int[] {ABI.value("TIOCM_" + line)});
        checkLines(result);
    }

    @Override
    public Set<Line> sense(OwnedHandle port) throws IOException {
        int[] bits = new int[1];
        checkLines(Variadic.ioctl(PosixHandle.of(port).fd(), ABI.longValue("TIOCMGET"), bits));
        Set<Line> raised = EnumSet.copyOf(SENSED.keySet());
        raised.removeIf(line -> (bits[0] & ABI.value(SENSED.getOrDefault(line, ""))) == 0);
        return raised;
    }

    @Override
    public void discard(OwnedHandle port, boolean input) throws IOException {
        Errno.orThrow(flush(PosixHandle.of(port).fd(), input), port);
    }

    @Override
    public int unsent(OwnedHandle port) throws IOException {
        return Errno.orThrow(unsent(PosixHandle.of(port).fd()), port);
    }

    /** Closes a device, on the shared pool if that may have to wait. */
    static void close(int fd, boolean serial) {
        close(
                fd,
                serial,
                task -> Providers.require(PoolProvider.class, "io.sluice.blocking")
                        .shared()
                        .execute(task));
    }

    static void close(int fd, boolean serial, Executor pool) {
        close(fd, serial, pool, CLOSE);
    }

    /**
     * The last close of a terminal waits until its output has been sent, for up to 30 seconds if flow control holds it.
     * An empty queue proves nothing on a real port: {@code TIOCOUTQ} does not count the bytes in the adapter, and some
     * drivers sleep in every close for as long as those might take. The count fails for a device that is no terminal or
     * is unplugged.
     */
    static void close(int fd, boolean serial, Executor pool, TerminalClose terminal) {
        int unsent = terminal.unsent(fd);
        if (unsent > 0 || (serial && unsent == 0 && !isLinuxPty(fd))) {
            try {
                ClosingTerminals.close(
                        fd, unsent > 0, pool, () -> unlock(fd, serial), () -> terminal.afterOutput(fd, serial));
                return;
            } catch (ReactorException | RejectedExecutionException e) {
                if (unsent > 0) {
                    LOG.warn("a serial port is closed with " + unsent + " bytes unsent: " + e.getMessage());
                }
                if (unsent > 0 || !terminal.kernel().drainsInClose()) {
                    terminal.kernel().flush(fd);
                }
            }
        } else {
            unlock(fd, serial);
        }
        terminal.kernel().close(fd);
    }

    private static void unlock(int fd, boolean serial) {
        LockFiles.release(fd);
        if (serial) {
            // A child that is being spawned, or io_uring, can keep the open file and so its lock a little longer.
            Calls.flock(fd, ABI.value("LOCK_UN"));
        }
    }

    private static PosixHandle openDevice(String name) throws IOException {
        try {
            return new OpenRequest(StandardOpenOption.READ, StandardOpenOption.WRITE).open(Path.of(name));
        } catch (InvalidPathException e) {
            throw Arguments.invalid("the port's name is not a path: " + e.getReason());
        } catch (IOException e) {
            // Another program has claimed it with TIOCEXCL.
            throw String.valueOf(e.getMessage()).endsWith("(EBUSY)") ? new Busy() : e;
        }
    }

    /** Tells whether this is a terminal that some program has left with a {@code VMIN} of 0. */
    public static boolean readsZeroWhenIdle(int fd) {
        Termios attributes = new Termios(ABI);
        return read(fd, attributes) == 0 && attributes.readsZeroWhenIdle();
    }

    private static int read(int fd, Termios attributes) {
        return Variadic.ioctl(fd, ABI.longValue(LINUX ? "TCGETS2" : "TIOCGETA"), attributes.bytes);
    }

    private static int write(int fd, Termios attributes) {
        return Variadic.ioctl(fd, ABI.longValue(LINUX ? "TCSETS2" : "TIOCSETA"), attributes.bytes);
    }

    /** macOS takes only the traditional rates among the attributes, and the others through a call of their own. */
    private static int writeAnyRate(int fd, Termios attributes, int baud) {
        int result = write(fd, attributes);
        if (result != -ABI.value("EINVAL") || !ABI.has(IOSSIOSPEED)) {
            return result;
        }
        attributes.setRate(ANY_USUAL_RATE);
        result = write(fd, attributes);
        return result < 0 ? result : Variadic.ioctl(fd, ABI.longValue(IOSSIOSPEED), new int[] {baud, 0});
    }

    /** It has no wire, so any framing is as good as the eight bits without parity that it always reports. */
    private static boolean isLinuxPty(int fd) {
        int major = (FileStatus.of(fd).device() >>> 8) & 0xFFF;
        return LINUX && major >= FIRST_PTY_MAJOR && major <= LAST_PTY_MAJOR;
    }

    private static int flush(int fd, boolean input) {
        return LINUX
                ? Variadic.ioctl(fd, ABI.longValue("TCFLSH"), ABI.value(input ? "TCIFLUSH" : "TCOFLUSH"))
                : Variadic.ioctl(fd, ABI.longValue("TIOCFLUSH"), new int[] {ABI.value(input ? "FREAD" : "FWRITE")});
    }

    private static int unsent(int fd) {
        return Descriptors.count(fd, "TIOCOUTQ");
    }

    private static void checkLines(int result) throws IOException {
        Errno.orThrow(result, result == -ABI.value("ENOTTY") ? "the device has no modem lines" : "the modem lines");
    }

    private static final class CurrentKernel implements TerminalClose.Kernel {
        @Override
        public boolean drainsInClose() {
            return LINUX;
        }

        @Override
        public int unsent(int fd) {
            return PosixSerialLines.unsent(fd);
        }

        @Override
        public boolean isPtyMaster(int fd) {
            return DescriptorOpeners.isPtyMaster(fd);
        }

        @Override
        public void drain(int fd) {
            Variadic.ioctl(fd, ABI.longValue("TIOCDRAIN"), 0);
        }

        @Override
        public void flush(int fd) {
            PosixSerialLines.flush(fd, false);
        }

        @Override
        public void close(int fd) {
            Descriptors.close(fd);
        }
    }

    private static final class Calls {
        static {
            NativeAccess.bind(Calls.class);
        }

        static native int flock(int fd, int operation);
    }
}
