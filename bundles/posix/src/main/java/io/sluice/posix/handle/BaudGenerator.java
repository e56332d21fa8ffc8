package io.sluice.posix.handle;

import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Variadic;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The rate at which a chip runs, for those whose Linux driver reports the rate that was asked for instead. */
final class BaudGenerator {
    // The values of baud_base by which the chips are known. No other driver reports FTDI's.
    private static final int PC_UART = 115_200;
    private static final int FTDI = 24_000_000;
    private static final int FTDI_HIGH_SPEED = 60_000_000;

    private static final int EIGHTHS = 8;
    private static final int FTDI_DIVISOR_MASK = (1 << 17) - 1;
    private static final int LOWEST_HIGH_SPEED_RATE = 1200;

    private BaudGenerator() {}

    /** Returns the rate of a port whose driver reports {@code baud}; for a chip that is not known, that one. */
    static int rate(int fd, int baud) {
        ByteBuffer serial = ByteBuffer.allocate(Abi.constant("sizeof(struct serial_struct)"))
                .order(ByteOrder.nativeOrder());
        if (baud <= 0 || Variadic.ioctl(fd, Abi.current().longValue("TIOCGSERIAL"), serial) < 0) {
            return baud;
        }
        int type = serial.getInt(offset("type"));
        int base = serial.getInt(offset("baud_base"));
        // Many chips with finer dividers call themselves a 16550, but none of them has a PC's clock at an I/O port.
        boolean pcUart = type >= Abi.constant("PORT_8250")
                && type <= Abi.constant("PORT_16550A")
                && serial.get(offset("io_type")) == Abi.constant("SERIAL_IO_PORT")
                && base == PC_UART;
        if (pcUart && baud <= base) {
            return base / divide(base, baud);
        }
        return base == FTDI || base == FTDI_HIGH_SPEED ? ftdi(baud, base == FTDI_HIGH_SPEED) : baud;
    }

    /** The divisor counts eighths in 17 bits, and the driver lets it wrap. Below 2 the chips have only 1 and 1.5. */
    static int ftdi(int baud, boolean highSpeed) {
        int clock = EIGHTHS * (highSpeed && baud >= LOWEST_HIGH_SPEED_RATE ? 12_000_000 : 3_000_000);
        int divisor = divide(clock, baud) & FTDI_DIVISOR_MASK;
        if (divisor < 2 * EIGHTHS && divisor != EIGHTHS * 3 / 2) {
            divisor = EIGHTHS;
        }
        return clock / divisor;
    }

    private static int divide(int clock, int baud) {
        return (int) Math.round((double) clock / baud);
    }

    private static int offset(String field) {
        return Abi.constant("offsetof(struct serial_struct, " + field + ")");
    }
}
