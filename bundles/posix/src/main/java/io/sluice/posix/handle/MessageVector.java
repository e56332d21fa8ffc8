package io.sluice.posix.handle;

import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.NativeBlock;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** An array of Linux's {@code struct mmsghdr}, with room for an IP address, a vector and a segment size for each. */
final class MessageVector {
    /** Also the most segments that every kernel takes in one message. */
    static final int LENGTH = 64;

    static final int NAME_ROOM = Abi.constant("sizeof(struct sockaddr_in6)");

    private static final int HEADER_SIZE = Abi.constant("sizeof(struct mmsghdr)");
    private static final int VECTOR_SIZE = Abi.constant("sizeof(struct iovec)");
    private static final int CONTROL_SIZE = Abi.constant("CMSG_SPACE(2)");
    private static final int VECTORS = LENGTH * HEADER_SIZE;
    private static final int CONTROLS = VECTORS + LENGTH * VECTOR_SIZE;
    private static final int NAMES = CONTROLS + LENGTH * CONTROL_SIZE;

    private static final int NAME = Abi.constant("offsetof(struct msghdr, msg_name)");
    private static final int NAME_LENGTH = Abi.constant("offsetof(struct msghdr, msg_namelen)");
    private static final int VECTOR = Abi.constant("offsetof(struct msghdr, msg_iov)");
    private static final int VECTOR_COUNT = Abi.constant("offsetof(struct msghdr, msg_iovlen)");
    private static final int CONTROL = Abi.constant("offsetof(struct msghdr, msg_control)");
    private static final int CONTROL_LENGTH = Abi.constant("offsetof(struct msghdr, msg_controllen)");
    private static final int FLAGS = Abi.constant("offsetof(struct msghdr, msg_flags)");
    private static final int MOVED = Abi.constant("offsetof(struct mmsghdr, msg_len)");
    private static final int BASE = Abi.constant("offsetof(struct iovec, iov_base)");
    private static final int BYTES = Abi.constant("offsetof(struct iovec, iov_len)");
    private static final int CONTROL_DATA = Abi.constant("CMSG_LEN(0)");
    private static final int MSG_TRUNC = Abi.constant("MSG_TRUNC");

    private final NativeBlock block = new NativeBlock(NAMES + LENGTH * NAME_ROOM);
    private final ByteBuffer memory = block.bytes();
    private final ByteBuffer[] names = new ByteBuffer[LENGTH];

    MessageVector() {
        Arrays.setAll(names, i -> memory.slice(NAMES + i * NAME_ROOM, NAME_ROOM).order(ByteOrder.nativeOrder()));
        for (int i = 0; i < LENGTH; i++) {
            int control = CONTROLS + i * CONTROL_SIZE;
            memory.putLong(i * HEADER_SIZE + CONTROL, block.address() + control)
                    .putInt(control + Abi.constant("offsetof(struct cmsghdr, cmsg_len)"), CONTROL_DATA + Short.BYTES)
                    .putInt(control + Abi.constant("offsetof(struct cmsghdr, cmsg_level)"), Abi.constant("IPPROTO_UDP"))
                    .putInt(control + Abi.constant("offsetof(struct cmsghdr, cmsg_type)"), Abi.constant("UDP_SEGMENT"));
        }
    }

    long address() {
        return block.address();
    }

    /** Returns the memory of a message's address. */
    ByteBuffer name(int message) {
        return names[message];
    }

    void setVector(int index, long address, int length) {
        int at = VECTORS + index * VECTOR_SIZE;
        memory.putLong(at + BASE, address).putLong(at + BYTES, length);
    }

    /** Describes a message. If it has several vectors, the kernel cuts it into datagrams of {@code segmentBytes}. */
    void setMessage(int message, int nameLength, int firstVector, int vectors, int segmentBytes) {
        int at = message * HEADER_SIZE;
        memory.putLong(at + NAME, nameLength == 0 ? 0 : block.address() + NAMES + (long) message * NAME_ROOM)
                .putInt(at + NAME_LENGTH, nameLength)
                .putLong(at + VECTOR, block.address() + VECTORS + (long) firstVector * VECTOR_SIZE)
                .putLong(at + VECTOR_COUNT, vectors)
                .putLong(at + CONTROL_LENGTH, vectors > 1 ? CONTROL_SIZE : 0)
                .putShort(CONTROLS + message * CONTROL_SIZE + CONTROL_DATA, (short) segmentBytes);
    }

    int vectors(int message) {
        return memory.getInt(message * HEADER_SIZE + VECTOR_COUNT);
    }

    int nameLength(int message) {
        return Math.min(memory.getInt(message * HEADER_SIZE + NAME_LENGTH), NAME_ROOM);
    }

    int moved(int message) {
        return memory.getInt(message * HEADER_SIZE + MOVED);
    }

    boolean isTruncated(int message) {
        return (memory.getInt(message * HEADER_SIZE + FLAGS) & MSG_TRUNC) != 0;
    }
}
