package io.sluice.posix.handle;

import io.sluice.internal.Arguments;
import io.sluice.platform.PosixOpeners.InotifyRecord;
import io.sluice.posix.sys.Abi;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code struct inotify_event}. Touches no native code. */
final class InotifyRecords {
    private InotifyRecords() {}

    /** Decodes what one read gave, or throws {@code reactor.invalid} if that is not whole records. */
    static List<InotifyRecord> decode(ByteBuffer records) {
        ByteBuffer bytes = records.slice().order(ByteOrder.nativeOrder());
        List<InotifyRecord> decoded = new ArrayList<>();
        int header = Abi.constant("sizeof(struct inotify_event)");
        while (bytes.hasRemaining()) {
            if (bytes.remaining() < header
                    || Integer.toUnsignedLong(field(bytes, "len")) > bytes.remaining() - header) {
                throw Arguments.invalid("the bytes read are not inotify events; the descriptor is of another kind");
            }
            int watch = field(bytes, "wd");
            int mask = field(bytes, "mask");
            int cookie = field(bytes, "cookie");
            byte[] name = new byte[field(bytes, "len")];
            bytes.position(bytes.position() + header).get(name);
            decoded.add(new InotifyRecord(watch, mask, cookie, NativePaths.decode(name)));
        }
        return decoded;
    }

    private static int field(ByteBuffer record, String name) {
        return record.getInt(record.position() + Abi.constant("offsetof(struct inotify_event, " + name + ")"));
    }
}
