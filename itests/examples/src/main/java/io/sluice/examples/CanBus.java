package io.sluice.examples;

import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.Openers;
import io.sluice.streams.PosixDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.CompletableFuture;

/** Sends and receives classic CAN frames through Linux's SocketCAN. The numbers are those of {@code linux/can.h}. */
public final class CanBus implements AutoCloseable {
    /** A frame's identifier, and up to eight bytes. */
    public record Frame(int id, ByteBuffer data) {}

    private static final int AF_CAN = 29;
    private static final int SOCK_RAW = 3;
    private static final int CAN_RAW = 1;
    private static final int SOL_CAN_RAW = 101;
    private static final int CAN_RAW_FILTER = 1;
    private static final int FILTER_BYTES = 8;

    // struct sockaddr_can
    private static final int ADDRESS_BYTES = 24;
    private static final int ADDRESS_INTERFACE = 4;

    // struct can_frame
    private static final int FRAME_BYTES = 16;
    private static final int FRAME_ID = 0;
    private static final int FRAME_LENGTH = 4;
    private static final int FRAME_DATA = 8;

    private final PosixDescriptor bus;

    /** Joins a bus such as {@code can0}, to hear the frames whose identifier equals {@code id} in the bits of the mask. */
    public CanBus(EventLoop loop, String name, int id, int mask) throws IOException {
        Openers open = new Openers(loop.handles());
        try (OwnedHandle socket = open.socket(AF_CAN, SOCK_RAW, CAN_RAW)) {
            byte[] filter = new byte[FILTER_BYTES];
            struct(filter).putInt(id).putInt(mask);
            open.setOption(socket, SOL_CAN_RAW, CAN_RAW_FILTER, filter);
            byte[] address = new byte[ADDRESS_BYTES];
            struct(address).putShort((short) AF_CAN).putInt(ADDRESS_INTERFACE, open.interfaceIndex(name));
            open.bind(socket, address);
            // From here on the stream owns the socket, and the end of this block leaves it open.
            bus = PosixDescriptor.of(loop, socket);
        }
    }

    /** Each write is one frame. */
    public CompletableFuture<?> send(int id, byte... data) {
        ByteBuffer frame = struct(new byte[FRAME_BYTES]).putInt(FRAME_ID, id);
        return bus.writeAll(frame.put(FRAME_LENGTH, (byte) data.length).put(FRAME_DATA, data));
    }

    /** Each read is one frame. */
    public CompletableFuture<Frame> receive() {
        ByteBuffer frame = struct(new byte[FRAME_BYTES]);
        return bus.readSome(frame)
                .thenApply(
                        count -> new Frame(frame.getInt(FRAME_ID), frame.slice(FRAME_DATA, frame.get(FRAME_LENGTH))));
    }

    @Override
    public void close() {
        bus.close();
    }

    private static ByteBuffer struct(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
