package io.sluice.streams;

import io.sluice.internal.Arguments;

/**
 * How a {@link SerialPort} sends and receives characters. A number outside its range is {@code reactor.limit}.
 *
 * @param baud any rate that the device can make, in bits a second
 * @param dataBits 5 to 8
 * @param parity the bit that follows the data bits
 * @param stopBits 1 or 2; after five data bits, 2 means one and a half
 * @param flowControl how each side tells the other to pause
 * @param parityChecked whether, with a parity bit, a damaged byte fails a read with {@link ParityException} and is not
 *     delivered. Windows does not check.
 */
public record SerialSettings(
        int baud, int dataBits, Parity parity, int stopBits, FlowControl flowControl, boolean parityChecked) {
    /** The parity bit. */
    public enum Parity {
        /** There is none. */
        NONE,
        /** It makes the number of ones odd. */
        ODD,
        /** It makes the number of ones even. */
        EVEN,
        /** It is always one. Linux and Windows only. */
        MARK,
        /** It is always zero. Linux and Windows only. */
        SPACE
    }

    /** How each side tells the other to pause. */
    public enum FlowControl {
        /** Neither does, so a receiver that falls behind loses bytes. */
        NONE,
        /** With the RTS and CTS lines. */
        RTS_CTS,
        /** With the bytes 0x11 and 0x13, which then cannot be data. */
        XON_XOFF
    }

    /** Checks the values. */
    public SerialSettings {
        Arguments.range(baud, 1, Integer.MAX_VALUE, "baud");
        Arguments.range(dataBits, 5, 8, "dataBits");
        Arguments.present(parity, "parity");
        Arguments.range(stopBits, 1, 2, "stopBits");
        Arguments.present(flowControl, "flowControl");
    }

    /** Creates settings that check the parity. */
    public SerialSettings(int baud, int dataBits, Parity parity, int stopBits, FlowControl flowControl) {
        this(baud, dataBits, parity, stopBits, flowControl, true);
    }

    /** Returns the settings for eight data bits, no parity, one stop bit and no flow control. */
    public static SerialSettings of(int baud) {
        return new SerialSettings(baud, 8, Parity.NONE, 1, FlowControl.NONE);
    }

    /** Returns a copy with another number of data bits. */
    public SerialSettings withDataBits(int bits) {
        return new SerialSettings(baud, bits, parity, stopBits, flowControl, parityChecked);
    }

    /** Returns a copy with another parity. */
    public SerialSettings withParity(Parity bit) {
        return new SerialSettings(baud, dataBits, bit, stopBits, flowControl, parityChecked);
    }

    /** Returns a copy with another number of stop bits. */
    public SerialSettings withStopBits(int bits) {
        return new SerialSettings(baud, dataBits, parity, bits, flowControl, parityChecked);
    }

    /** Returns a copy with another flow control. */
    public SerialSettings withFlowControl(FlowControl control) {
        return new SerialSettings(baud, dataBits, parity, stopBits, control, parityChecked);
    }

    /** Returns a copy that checks the parity, or one that delivers every byte, as a protocol with a ninth bit needs. */
    public SerialSettings withParityChecked(boolean checked) {
        return new SerialSettings(baud, dataBits, parity, stopBits, flowControl, checked);
    }

    /** Returns the usual short form, such as {@code 9600 8N1}. */
    @Override
    public String toString() {
        return baud + " " + dataBits + parity.name().charAt(0) + stopBits
                + (flowControl == FlowControl.NONE ? "" : " " + flowControl);
    }
}
