package io.sluice.posix;

import io.sluice.api.OperationKind;
import io.sluice.posix.handle.AddressCodec;
import io.sluice.posix.handle.Peer;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.spi.Operation;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The memory that describes one operation to the kernel: an address, a {@code struct msghdr} and its vectors. It is
 * reused, and each socket remembers its last peers, so that talking to one allocates nothing. For one thread at a time.
 */
public final class Message {
    private static final int ADDRESS_ROOM = AddressCodec.CURRENT.capacity();
    private static final int HEADER = ADDRESS_ROOM;
    private static final int NAME = HEADER + Abi.constant("offsetof(struct msghdr, msg_name)");
    private static final int NAME_LENGTH = HEADER + Abi.constant("offsetof(struct msghdr, msg_namelen)");
    private static final int VECTORS_ADDRESS = HEADER + Abi.constant("offsetof(struct msghdr, msg_iov)");
    private static final int VECTOR_COUNT = HEADER + Abi.constant("offsetof(struct msghdr, msg_iovlen)");
    private static final int FLAGS = HEADER + Abi.constant("offsetof(struct msghdr, msg_flags)");
    private static final int VECTORS = HEADER + Abi.constant("sizeof(struct msghdr)");
    private static final int VECTOR_SIZE = Abi.constant("sizeof(struct iovec)");
    private static final int BASE = Abi.constant("offsetof(struct iovec, iov_base)");
    private static final int LENGTH = Abi.constant("offsetof(struct iovec, iov_len)");
    private static final int MSG_TRUNC = Abi.constant("MSG_TRUNC");

    private Peer sender = new Peer();
    private NativeBlock block = new NativeBlock(VECTORS + VECTOR_SIZE);

    /** Creates room for one vector; it grows when an operation has more. */
    public Message() {}

    /**
     * Describes an operation's buffers, and its destination or the room for its sender. Addresses returned earlier are
     * void afterwards. Throws {@code reactor.invalid} if the destination does not suit the socket.
     */
    public void describe(Operation operation) {
        int count = operation.bufferCount();
        if (VECTORS + count * VECTOR_SIZE > block.bytes().capacity()) {
            block = new NativeBlock(VECTORS + Integer.highestOneBit(count) * 2 * VECTOR_SIZE);
        }
        ByteBuffer memory = block.bytes();
        for (int i = 0; i < count; i++) {
            memory.putLong(VECTORS + i * VECTOR_SIZE + BASE, NativeBlock.addressOf(operation, i))
                    .putLong(VECTORS + i * VECTOR_SIZE + LENGTH, operation.length(i));
        }
        int nameLength = switch (operation.kind()) {
            case RECEIVE -> {
                sender = PosixHandle.of(operation.target().handle()).peers().sender();
                yield ADDRESS_ROOM;
            }
            case SEND, CONNECT -> putDestination(operation);
            default -> 0;
        };
        // msg_iovlen is 4 or 8 bytes wide; where it is 8, the upper half stays zero.
        memory.putLong(NAME, nameLength == 0 ? 0 : name())
                .putInt(NAME_LENGTH, nameLength)
                .putLong(VECTORS_ADDRESS, vectors())
                .putInt(VECTOR_COUNT, count)
                .putInt(FLAGS, 0);
    }

    /** Returns the address of the {@code struct msghdr}. */
    public long header() {
        return block.address() + HEADER;
    }

    /** Returns the address of the first {@code struct iovec}. */
    public long vectors() {
        return block.address() + VECTORS;
    }

    /** Returns the address of the {@code struct sockaddr}. */
    public long name() {
        return block.address();
    }

    /** Returns the length of the {@code struct sockaddr}. */
    public int nameLength() {
        return Math.min(block.bytes().getInt(NAME_LENGTH), ADDRESS_ROOM);
    }

    /** Tells whether the datagram received was longer than the buffers. */
    boolean truncated() {
        return (block.bytes().getInt(FLAGS) & MSG_TRUNC) != 0;
    }

    /** Returns where the datagram received came from, or null if its sender has no address. */
    @Nullable
    SocketAddress sender() {
        return sender.decode(block.bytes(), nameLength());
    }

    private int putDestination(Operation operation) {
        SocketAddress address = operation.address();
        if (address == null) {
            return 0;
        }
        PosixHandle socket = PosixHandle.of(operation.target().handle());
        if (operation.kind() == OperationKind.CONNECT) {
            return AddressCodec.CURRENT.encodePeer(address, socket.family(), block.bytes());
        }
        return socket.peers().destination().encode(address, socket.family(), block.bytes());
    }
}
