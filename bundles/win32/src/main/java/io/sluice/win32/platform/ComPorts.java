package io.sluice.win32.platform;

import static io.sluice.win32.sys.NativeAccess.errorOf;

import io.sluice.api.OwnedHandle;
import io.sluice.platform.SerialLines;
import io.sluice.win32.WinError;
import io.sluice.win32.WinHandle;
import io.sluice.win32.pipe.NamedPipes;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.NativeAccess;
import io.sluice.win32.sys.Win;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/** Opens and controls COM ports. It holds no state. */
@SuppressWarnings("ByteBufferBackingArray") // Each is a whole array, from Block.onHeap.
final class ComPorts implements SerialLines {
    private static final Map<Line, Integer> SENSED =
            Map.of(Line.CTS, Win.MS_CTS_ON, Line.DSR, Win.MS_DSR_ON, Line.DCD, Win.MS_RLSD_ON, Line.RI, Win.MS_RING_ON);

    /** {@code COMMTIMEOUTS} under which a read ends as soon as there is a byte, and a write has no limit. */
    private static final int[] FIRST_BYTE = {Win.MAXDWORD, Win.MAXDWORD, Win.MAXDWORD - 1, 0, 0};

    // The bit fields of a DCB, which no constant expression can name.
    private static final int BINARY = 1;
    private static final int CTS_FLOW = 1 << 2;
    private static final int DTR_SHIFT = 4;
    private static final int SEND_PAST_XOFF = 1 << 7;
    private static final int XON_XOFF = 3 << 8;
    private static final int RTS_SHIFT = 12;

    private static final byte XON = 0x11;
    private static final byte XOFF = 0x13;

    @Override
    public OwnedHandle open(String name) throws IOException {
        // Only COM1 to COM9 are known without the prefix.
        String path = name.matches("[^\\\\/:]+:?") ? "\\\\.\\" + name.replace(":", "") : name;
        int access = Win.FILE_GENERIC_READ | Win.FILE_GENERIC_WRITE;
        int flags = Win.FILE_FLAG_OVERLAPPED | NamedPipes.clientFlags(path);
        long value = NativeAccess.handleOf(
                Kernel32.CreateFileW(NativeAccess.wide(path), access, 0, 0, Win.OPEN_EXISTING, flags, 0));
        if (value == -WinError.ERROR_ACCESS_DENIED.code || value == -WinError.ERROR_SHARING_VIOLATION.code) {
            throw new Busy();
        }
        WinHandle port = WinHandle.opened(WinError.orThrow(value, name), OwnedHandle.Type.DEVICE);
        if (Calls.SetCommTimeouts(value, FIRST_BYTE.clone()) == 0) {
            port.close();
            throw new FileSystemException(name, null, "it is not a serial port");
        }
        // As a POSIX system does on opening. A virtual port may have no such lines.
        Calls.EscapeCommFunction(value, Win.SETDTR);
        Calls.EscapeCommFunction(value, Win.SETRTS);
        return port;
    }

    @Override
    public void configure(OwnedHandle port, Mode mode) throws IOException {
        configure(new NativeState(port.value()), mode, WinHandle.of(port).droppedLines);
    }

    static void configure(State state, Mode mode, int droppedLines) throws IOException {
        ByteBuffer before = read(state);
        byte[] wanted = state(before, mode, droppedLines);
        try {
            WinError.check(state.set(wanted), "the driver refuses");
            checkKept(read(state), Block.onHeap(Layout.DCB).put(0, wanted), mode);
        } catch (IOException e) {
            // The call sets one thing after another, and stops at the first that fails.
            state.set(before.array());
            throw e;
        }
    }

    @Override
    public void drive(OwnedHandle port, Line line, boolean raised) throws IOException {
        int function = switch (line) {
            case DTR -> raised ? Win.SETDTR : Win.CLRDTR;
            case RTS -> raised ? Win.SETRTS : Win.CLRRTS;
            default -> raised ? Win.SETBREAK : Win.CLRBREAK;
        };
        WinError.check(errorOf(Calls.EscapeCommFunction(port.value(), function)), "the modem lines");
        WinHandle handle = WinHandle.of(port);
        handle.droppedLines = raised ? handle.droppedLines & ~bit(line) : handle.droppedLines | bit(line);
    }

    @Override
    public Set<Line> sense(OwnedHandle port) throws IOException {
        int[] bits = new int[1];
        WinError.check(errorOf(Calls.GetCommModemStatus(port.value(), bits)), "the modem lines");
        Set<Line> raised = EnumSet.copyOf(SENSED.keySet());
        raised.removeIf(line -> (bits[0] & SENSED.getOrDefault(line, 0)) == 0);
        return raised;
    }

    @Override
    public void discard(OwnedHandle port, boolean input) throws IOException {
        WinError.check(errorOf(Calls.PurgeComm(port.value(), input ? Win.PURGE_RXCLEAR : Win.PURGE_TXCLEAR)), port);
    }

    @Override
    public int unsent(OwnedHandle port) throws IOException {
        ByteBuffer status = Block.onHeap(Layout.COMSTAT);
        WinError.check(errorOf(Calls.ClearCommError(port.value(), new int[1], status.array())), port);
        return status.getInt(Layout.COMSTAT_UNSENT);
    }

    /** Returns a {@code DCB} for a mode. Setting one also sets DTR and RTS, so it repeats how they stand. */
    static byte[] state(ByteBuffer before, Mode mode, int droppedLines) {
        int dtr = (droppedLines & bit(Line.DTR)) == 0 ? Win.DTR_CONTROL_ENABLE : 0;
        int rts = (droppedLines & bit(Line.RTS)) == 0 ? Win.RTS_CONTROL_ENABLE : 0;
        int flags = BINARY
                | SEND_PAST_XOFF
                | (dtr << DTR_SHIFT)
                | (mode.rtsCts() ? CTS_FLOW | (Win.RTS_CONTROL_HANDSHAKE << RTS_SHIFT) : rts << RTS_SHIFT)
                | (mode.xonXoff() ? XON_XOFF : 0);
        int longStop = mode.dataBits() == 5 ? Win.ONE5STOPBITS : Win.TWOSTOPBITS;
        int parity = switch (mode.parity()) {
            case NONE -> Win.NOPARITY;
            case ODD -> Win.ODDPARITY;
            case EVEN -> Win.EVENPARITY;
            case MARK -> Win.MARKPARITY;
            case SPACE -> Win.SPACEPARITY;
        };
        return Block.onHeap(Layout.DCB)
                .put(0, before.array())
                .putInt(Layout.DCB_BAUD, mode.baud())
                .putInt(Layout.DCB_FLAGS, flags)
                .put(Layout.DCB_DATA_BITS, (byte) mode.dataBits())
                .put(Layout.DCB_PARITY, (byte) parity)
                .put(Layout.DCB_STOP_BITS, (byte) (mode.longStop() ? longStop : Win.ONESTOPBIT))
                .put(Layout.DCB_XON, XON)
                .put(Layout.DCB_XOFF, XOFF)
                .array();
    }

    /** A driver can report success for a setting that it drops. */
    private static void checkKept(ByteBuffer actual, ByteBuffer wanted, Mode mode) throws IOException {
        int rate = actual.getInt(Layout.DCB_BAUD);
        if (!mode.toleratesRate(rate)) {
            throw new IOException("the device cannot make that rate, and chose " + rate);
        }
        checkKept(actual.get(Layout.DCB_DATA_BITS), wanted.get(Layout.DCB_DATA_BITS), "number of data bits");
        checkKept(actual.get(Layout.DCB_PARITY), wanted.get(Layout.DCB_PARITY), "parity");
        checkKept(actual.get(Layout.DCB_STOP_BITS), wanted.get(Layout.DCB_STOP_BITS), "number of stop bits");
        checkKept(flowControl(actual), flowControl(wanted), "flow control");
    }

    private static void checkKept(int actual, int wanted, String setting) throws IOException {
        if (actual != wanted) {
            throw new IOException("the device lacks that " + setting);
        }
    }

    /** Leaves out whether DTR and RTS are raised, since a virtual port may have no such lines. */
    private static int flowControl(ByteBuffer block) {
        return block.getInt(Layout.DCB_FLAGS) & (CTS_FLOW | XON_XOFF | (Win.RTS_CONTROL_HANDSHAKE << RTS_SHIFT));
    }

    private static ByteBuffer read(State state) throws IOException {
        ByteBuffer block = Block.onHeap(Layout.DCB).putInt(Layout.DCB_LENGTH, Layout.DCB);
        WinError.check(state.get(block.array()), "reading its state");
        return block;
    }

    private static int bit(Line line) {
        return switch (line) {
            case DTR -> 1;
            case RTS -> 2;
            default -> 0;
        };
    }

    /** The {@code DCB} that a port's driver keeps. Each call returns 0 or an error code. */
    interface State {
        int get(byte[] block);

        int set(byte[] block);
    }

    private record NativeState(long port) implements State {
        @Override
        public int get(byte[] block) {
            return errorOf(Calls.GetCommState(port, block));
        }

        @Override
        public int set(byte[] block) {
            return errorOf(Calls.SetCommState(port, block));
        }
    }

    static final class Calls {
        static {
            NativeAccess.bind(Calls.class, "kernel32");
        }

        private Calls() {}

        static native int GetCommState(long port, byte[] state);

        static native int SetCommState(long port, byte[] state);

        static native int SetCommTimeouts(long port, int[] timeouts);

        static native int EscapeCommFunction(long port, int function);

        static native int GetCommModemStatus(long port, int[] lines);

        static native int PurgeComm(long port, int what);

        static native int ClearCommError(long port, int[] errors, byte[] status);
    }
}
