package io.sluice.posix.sys;

import static io.sluice.posix.sys.NativeAccess.result;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * What {@code fstat} tells about a descriptor. The fields' widths differ between systems. These processors are
 * little-endian, so the bits that every system has come first.
 *
 * @param format the {@code S_IFMT} bits
 * @param fileSystem the low half of {@code st_dev}
 * @param device the low half of {@code st_rdev}
 * @param size the length of a regular file
 */
public record FileStatus(int format, int fileSystem, int device, long size) {

    /** Throws {@code reactor.invalid} if the descriptor is not open. */
    public static FileStatus of(int fd) {
        byte[] stat = new byte[Abi.constant("sizeof(struct stat)")];
        int result = Abi.current().has("SYS_fstat") ? Linux.fstat(fd, stat) : result(Libc.Stat.fstat(fd, stat));
        Errno.orRefuse(result, "use descriptor " + fd);
        ByteBuffer fields = ByteBuffer.wrap(stat).order(ByteOrder.nativeOrder());
        return new FileStatus(
                fields.getShort(Abi.constant("offsetof(struct stat, st_mode)")) & Abi.constant("S_IFMT"),
                fields.getInt(Abi.constant("offsetof(struct stat, st_dev)")),
                fields.getInt(Abi.constant("offsetof(struct stat, st_rdev)")),
                fields.getLong(Abi.constant("offsetof(struct stat, st_size)")));
    }
}
