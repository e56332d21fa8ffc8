package io.sluice.posix.handle;

import io.sluice.platform.SerialLines.Mode;
import io.sluice.platform.SerialLines.Parity;
import io.sluice.posix.sys.Abi;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/**
 * A terminal's attributes as the kernel has them: {@code termios2} on Linux, which takes any rate and is the same under
 * every C library. Touches no native code. macOS's fields have 64 bits, of which the low half comes first.
 */
final class Termios {
    private static final byte XON = 0x11;
    private static final byte XOFF = 0x13;

    final ByteBuffer bytes;
    private final Abi abi;
    private final String struct;

    Termios(Abi abi) {
        this.abi = abi;
        this.struct = abi.has("TCGETS2") ? "struct termios2" : "struct termios";
        this.bytes = ByteBuffer.allocate(abi.value("sizeof(" + struct + ")")).order(ByteOrder.nativeOrder());
    }

    /** Returns these attributes made raw, in a mode. */
    Termios in(Mode mode) throws IOException {
        Termios next = new Termios(abi);
        next.bytes.put(0, bytes.array());
        // Without IGNBRK a break would arrive as a zero byte.
        next.set(
                "c_iflag",
                abi.value("IGNBRK")
                        | flag(mode.marked(), "INPCK")
                        | flag(mode.marked(), "PARMRK")
                        | flag(mode.xonXoff(), "IXON")
                        | flag(mode.xonXoff(), "IXOFF"));
        next.set("c_oflag", 0);
        next.set("c_lflag", 0);
        next.set(
                "c_cflag",
                (get("c_cflag") & abi.value("HUPCL"))
                        | abi.value("CREAD")
                        | abi.value("CLOCAL")
                        | abi.value("CS" + mode.dataBits())
                        | parityBits(mode.parity())
                        | flag(mode.longStop(), "CSTOPB")
                        | flag(mode.rtsCts(), "CRTSCTS")
                        | rateBits(mode.baud()));
        next.setRate(mode.baud());
        // With a VMIN of 0, a read that finds nothing returns 0, as it does once the device has gone.
        next.setCharacter("VMIN", (byte) 1);
        next.setCharacter("VTIME", (byte) 0);
        next.setCharacter("VSTART", XON);
        next.setCharacter("VSTOP", XOFF);
        return next;
    }

    /** Tells whether a read that finds nothing returns 0, even on a descriptor that does not block. */
    boolean readsZeroWhenIdle() {
        return (get("c_lflag") & abi.value("ICANON")) == 0 && bytes.get(offset("c_cc") + abi.value("VMIN")) == 0;
    }

    void setRate(int baud) {
        set("c_ispeed", baud);
        set("c_ospeed", baud);
    }

    /** Says how these attributes, read back from a driver, fall short of a mode. Drivers drop what they cannot do. */
    Optional<String> shortfall(Mode mode) throws IOException {
        int rate = get("c_ospeed");
        int parityMask = abi.value("PARENB") | abi.value("PARODD") | flag(abi.has("CMSPAR"), "CMSPAR");
        if (!mode.toleratesRate(rate)) {
            return Optional.of("the device cannot make that rate, and chose " + rate);
        } else if (!has(abi.value("CSIZE"), abi.value("CS" + mode.dataBits()))) {
            return Optional.of("the device lacks that number of data bits");
        } else if (!has(parityMask, parityBits(mode.parity()))) {
            return Optional.of("the device lacks that parity");
        } else if (!has(abi.value("CSTOPB"), flag(mode.longStop(), "CSTOPB"))) {
            return Optional.of("the device lacks that number of stop bits");
        } else if (!has(abi.value("CRTSCTS"), flag(mode.rtsCts(), "CRTSCTS"))) {
            return Optional.of("the device lacks that flow control");
        }
        return Optional.empty();
    }

    int get(String field) {
        return bytes.getInt(offset(field));
    }

    void set(String field, int value) {
        bytes.putInt(offset(field), value);
    }

    private boolean has(int mask, int bits) {
        return (get("c_cflag") & mask) == bits;
    }

    private int parityBits(Parity parity) throws IOException {
        boolean fixed = parity == Parity.MARK || parity == Parity.SPACE;
        if (fixed && !abi.has("CMSPAR")) {
            throw new IOException(abi.system() + " has no mark or space parity");
        }
        return flag(parity != Parity.NONE, "PARENB")
                | flag(parity == Parity.ODD || parity == Parity.MARK, "PARODD")
                | flag(fixed, "CMSPAR");
    }

    /** On Linux a usual rate keeps its own code, which is all that programs such as {@code stty} understand. */
    private int rateBits(int baud) {
        return flag(abi.has("BOTHER"), abi.has("B" + baud) ? "B" + baud : "BOTHER");
    }

    private void setCharacter(String name, byte value) {
        bytes.put(offset("c_cc") + abi.value(name), value);
    }

    private int offset(String field) {
        return abi.value("offsetof(" + struct + ", " + field + ")");
    }

    private int flag(boolean wanted, String name) {
        return wanted ? abi.value(name) : 0;
    }
}
