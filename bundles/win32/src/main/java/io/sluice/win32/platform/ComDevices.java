package io.sluice.win32.platform;

import io.sluice.platform.SerialDevices;
import io.sluice.win32.WinError;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.NativeAccess;
import io.sluice.win32.sys.Win;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists COM ports. Every serial driver enters its ports in the registry, and Plug and Play knows which are on USB. */
final class ComDevices implements SerialDevices {
    private static final String PORTS_KEY = "HARDWARE\\DEVICEMAP\\SERIALCOMM";
    private static final int MAX_CHARS = 512;

    /** An instance that Windows has numbered itself, for want of a serial number, has an ampersand. */
    private static final Pattern USB_ID =
            Pattern.compile("(?i)USB\\\\VID_(\\p{XDigit}{4})&PID_(\\p{XDigit}{4})[^\\\\]*\\\\(?:([^&]+)|.*)");

    /** FTDI's driver has a bus of its own, and puts the port's letter behind the serial number. */
    private static final Pattern FTDI_ID =
            Pattern.compile("(?i)FTDIBUS\\\\VID_(\\p{XDigit}{4})\\+PID_(\\p{XDigit}{4})\\+(?:([^&]+)[A-H]|.*)\\\\.*");

    /** Windows keeps a device's number for it. */
    @Override
    public List<Device> list() throws IOException {
        Map<String, Usb> adapters = new HashMap<>();
        addAdapters("USB", USB_ID, adapters);
        addAdapters("FTDIBUS", FTDI_ID, adapters);
        return names().stream()
                .distinct()
                .map(name -> new Device(name, name, adapters.get(name)))
                .toList();
    }

    private static List<String> names() throws IOException {
        long[] key = new long[1];
        int error = Registry.RegOpenKeyExW(
                Win.HKEY_LOCAL_MACHINE, NativeAccess.wide(PORTS_KEY), 0, Win.KEY_QUERY_VALUE, key);
        if (error == WinError.ERROR_FILE_NOT_FOUND.code) {
            return List.of();
        }
        WinError.check(error, PORTS_KEY);
        try {
            List<String> names = new ArrayList<>();
            for (int index = 0; ; index++) {
                char[] port = new char[MAX_CHARS];
                error = Registry.RegEnumValueW(
                        key[0], index, new char[MAX_CHARS], new int[] {MAX_CHARS}, 0, 0, port, room());
                if (error == 0) {
                    names.add(text(port));
                } else if (error == WinError.ERROR_NO_MORE_ITEMS.code) {
                    return names;
                } else if (error != WinError.ERROR_MORE_DATA.code) {
                    WinError.check(error, PORTS_KEY);
                }
            }
        } finally {
            Registry.RegCloseKey(key[0]);
        }
    }

    /** Windows fails the query for a bus that has never had a device. */
    @SuppressWarnings("ByteBufferBackingArray") // It is a whole array, from Block.onHeap.
    private static void addAdapters(String bus, Pattern identity, Map<String, Usb> adapters) {
        long set = Setup.SetupDiGetClassDevsW(0, NativeAccess.wide(bus), 0, Win.DIGCF_ALLCLASSES | Win.DIGCF_PRESENT);
        if (set == Win.INVALID_HANDLE_VALUE) {
            return;
        }
        try {
            byte[] device = Block.onHeap(Layout.SP_DEVINFO_DATA)
                    .putInt(Layout.SP_DEVINFO_DATA_SIZE, Layout.SP_DEVINFO_DATA)
                    .array();
            for (int index = 0; Setup.SetupDiEnumDeviceInfo(set, index, device) != 0; index++) {
                char[] instance = new char[MAX_CHARS];
                Setup.SetupDiGetDeviceInstanceIdW(set, device, instance, MAX_CHARS, 0);
                Matcher id = identity.matcher(text(instance));
                if (id.matches()) {
                    adapters.put(
                            portName(set, device),
                            new Usb(
                                    Integer.parseInt(id.group(1), 16),
                                    Integer.parseInt(id.group(2), 16),
                                    id.group(3) == null ? "" : id.group(3),
                                    property(set, device, Win.SPDRP_MFG),
                                    property(set, device, Win.SPDRP_DEVICEDESC)));
                }
            }
        } finally {
            Setup.SetupDiDestroyDeviceInfoList(set);
        }
    }

    /** Returns nothing for a device that is no port. */
    private static String portName(long set, byte[] device) {
        char[] name = new char[MAX_CHARS];
        long key = Setup.SetupDiOpenDevRegKey(set, device, Win.DICS_FLAG_GLOBAL, 0, Win.DIREG_DEV, Win.KEY_QUERY_VALUE);
        if (key != Win.INVALID_HANDLE_VALUE) {
            Registry.RegQueryValueExW(key, NativeAccess.wide("PortName"), 0, 0, name, room());
            Registry.RegCloseKey(key);
        }
        return text(name);
    }

    private static String property(long set, byte[] device, int which) {
        char[] value = new char[MAX_CHARS];
        Setup.SetupDiGetDeviceRegistryPropertyW(set, device, which, 0, value, MAX_CHARS * Character.BYTES, 0);
        return text(value);
    }

    private static int[] room() {
        return new int[] {MAX_CHARS * Character.BYTES};
    }

    private static String text(char[] padded) {
        return new String(padded).split("\0", 2)[0];
    }

    /** These return 0 or an error code. */
    private static final class Registry {
        static {
            NativeAccess.bind(Registry.class, "advapi32");
        }

        static native int RegOpenKeyExW(long parent, char[] name, int options, int access, long[] key);

        static native int RegEnumValueW(
                long key, int index, char[] name, int[] nameChars, long reserved, long type, char[] data, int[] bytes);

        static native int RegQueryValueExW(long key, char[] name, long reserved, long type, char[] data, int[] bytes);

        static native int RegCloseKey(long key);
    }

    private static final class Setup {
        static {
            NativeAccess.bind(Setup.class, "setupapi");
        }

        static native long SetupDiGetClassDevsW(long kind, char[] bus, long window, int flags);

        static native int SetupDiEnumDeviceInfo(long set, int index, byte[] device);

        static native int SetupDiGetDeviceInstanceIdW(long set, byte[] device, char[] id, int chars, long needed);

        static native int SetupDiGetDeviceRegistryPropertyW(
                long set, byte[] device, int property, long type, char[] value, int bytes, long needed);

        static native long SetupDiOpenDevRegKey(long set, byte[] device, int scope, int profile, int kind, int access);

        static native int SetupDiDestroyDeviceInfoList(long set);
    }
}
