package io.sluice.posix.handle;

import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.GuardedMemory;
import io.sluice.posix.sys.Variadic;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** A user's {@code ioctl}, kept away from the JVM's memory and signals. */
final class Ioctl {
    private static final String SPI_MESSAGE = "SPI_IOC_MESSAGE(1)";

    /** These undo a flag that Sluice relies on, or have the kernel send a signal that ends the process. */
    private static final List<String> UNSETTLING = List.of("FIONBIO", "FIONCLEX", "FIOASYNC", "TIOCSCTTY", "TIOCNOTTY");

    /** The structures of these hold an address that the kernel writes to, beyond the reach of any guard. */
    private static final List<String> INDIRECT = List.of(
            "SIOCGIFCONF",
            "SIOCETHTOOL",
            "SIOCGHWTSTAMP",
            "SIOCSHWTSTAMP",
            "I2C_RDWR",
            "I2C_SMBUS",
            SPI_MESSAGE,
            "USBDEVFS_CONTROL",
            "USBDEVFS_BULK",
            "USBDEVFS_IOCTL",
            "USBDEVFS_SUBMITURB");

    // Every system has a request's direction in the top two bits, and its size from bit 16 up.
    private static final int DIRECTION_SHIFT = 30;
    private static final int SIZE_SHIFT = 16;

    private Ioctl() {}

    /** Passes a number. */
    static int call(OwnedHandle handle, int request, int value) throws IOException {
        return invoke(handle, request, value, "needs a buffer, and not a number");
    }

    /** Passes a copy of the remaining bytes, and copies it back after a success. */
    static int call(OwnedHandle handle, int request, ByteBuffer argument) throws IOException {
        int given = argument.remaining();
        int encoded = encodedSize(Abi.current(), request);
        if (given < encoded) {
            throw Arguments.invalid(describe(request) + " takes " + encoded + " bytes, and the buffer has " + given);
        }
        try (GuardedMemory copy = new GuardedMemory(given)) {
            copy.bytes().put(0, argument, argument.position(), given);
            int result =
                    invoke(handle, request, copy.address(), "reaches beyond the " + given + " bytes of the buffer");
            argument.put(argument.position(), copy.bytes(), 0, given);
            return result;
        }
    }

    /** Linux's older requests encode no size, and some encode less than they take. */
    static int encodedSize(Abi abi, int request) {
        return request >>> DIRECTION_SHIFT == 0 ? 0 : (request >>> SIZE_SHIFT) & sizeMask(abi);
    }

    private static int invoke(OwnedHandle handle, int request, long argument, String fault) throws IOException {
        int fd = (int) PosixHandle.of(handle).value();
        refuse(request, UNSETTLING, "it changes a flag that Sluice relies on, or can bring a fatal signal");
        refuse(request, INDIRECT, "its structure holds an address, which cannot be checked");
        int result = Variadic.ioctl(fd, Integer.toUnsignedLong(request), argument);
        if (result == -Abi.constant("EFAULT")) {
            throw Arguments.invalid(describe(request) + " " + fault);
        }
        return Errno.orThrow(result, describe(request) + " on " + handle);
    }

    /** The size of an SPI message varies, so it is left out of that comparison. */
    private static void refuse(int request, List<String> names, String reason) {
        Abi abi = Abi.current();
        int allButSize = ~(sizeMask(abi) << SIZE_SHIFT);
        for (String name : names) {
            int compared = name.equals(SPI_MESSAGE) ? allButSize : -1;
            if (abi.has(name) && ((abi.value(name) ^ request) & compared) == 0) {
                throw Arguments.invalid(describe(request) + " (" + name + ") is refused: " + reason);
            }
        }
    }

    private static int sizeMask(Abi abi) {
        return abi.value(abi.has("IOCPARM_MASK") ? "IOCPARM_MASK" : "_IOC_SIZEMASK");
    }

    private static String describe(int request) {
        return "ioctl 0x" + Integer.toHexString(request);
    }
}
