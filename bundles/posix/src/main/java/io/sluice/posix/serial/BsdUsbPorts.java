package io.sluice.posix.serial;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.platform.SerialDevices.Usb;
import io.sluice.posix.sys.NativeAccess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the adapters behind FreeBSD's USB ports. Each has a line such as {@code dev.uftdi.0.%pnpinfo} in sysctl. */
final class BsdUsbPorts {
    private static final List<String> DRIVERS = List.of(
            "u3g",
            "uark",
            "ubsa",
            "ubser",
            "uchcom",
            "ucycom",
            "ufoma",
            "uftdi",
            "ugensa",
            "uipaq",
            "umcs7840",
            "umct",
            "umodem",
            "umoscom",
            "uplcom",
            "uslcom",
            "uvisor",
            "uvscom");

    /** An unplug leaves a gap among a driver's units, so all are asked for. */
    private static final int UNITS = 128;

    private static final int MAX_BYTES = 1024;
    private static final Pattern PNP_INFO = Pattern.compile(
            "vendor=0x(\\p{XDigit}{4}) product=0x(\\p{XDigit}{4}) .*?sernum=\"(.*)\" .*ttyname=(\\w+).*");

    private BsdUsbPorts() {}

    /** Returns the adapters by their terminal's name, such as {@code U0}. */
    static Map<String, Usb> find(UnaryOperator<String> sysctl) {
        Map<String, Usb> adapters = new HashMap<>();
        for (String driver : DRIVERS) {
            for (int unit = 0; unit < UNITS; unit++) {
                Matcher info = PNP_INFO.matcher(sysctl.apply("dev." + driver + "." + unit + ".%pnpinfo"));
                if (info.matches()) {
                    int vendor = Integer.parseInt(info.group(1), 16);
                    int product = Integer.parseInt(info.group(2), 16);
                    adapters.put(info.group(4), new Usb(vendor, product, info.group(3), "", ""));
                }
            }
        }
        return adapters;
    }

    /** Returns a text of the kernel's, which is empty if there is none of that name. */
    static String sysctl(String name) {
        byte[] value = new byte[MAX_BYTES];
        int result = BsdCalls.sysctlbyname((name + "\0").getBytes(UTF_8), value, new long[] {MAX_BYTES}, 0, 0);
        return result < 0 ? "" : new String(value, UTF_8).split("\0", 2)[0];
    }

    private static final class BsdCalls {
        static {
            NativeAccess.bind(BsdCalls.class);
        }

        static native int sysctlbyname(byte[] name, byte[] value, long[] length, long newValue, long newLength);
    }
}
