package io.sluice.examples;

import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.Openers;
import io.sluice.streams.PosixDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** Waits for the edges of a GPIO input, on Linux 5.10 or later. The numbers are those of {@code linux/gpio.h}. */
public final class GpioEdges implements AutoCloseable {
    /** A change of level, and when the kernel saw it, on the clock of {@link System#nanoTime}. */
    public record Edge(boolean rising, long nanoTime) {}

    private static final int GPIO_V2_GET_LINE_IOCTL = 0xC250B407;
    private static final long INPUT = 1 << 2;
    private static final long EDGE_RISING = 1 << 4;
    private static final long EDGE_FALLING = 1 << 5;

    // struct gpio_v2_line_request
    private static final int REQUEST_BYTES = 592;
    private static final int REQUEST_OFFSETS = 0;
    private static final int REQUEST_FLAGS = 288;
    private static final int REQUEST_NUM_LINES = 560;
    private static final int REQUEST_FD = 588;

    // struct gpio_v2_line_event
    private static final int EVENT_BYTES = 48;
    private static final int EVENT_TIMESTAMP = 0;
    private static final int EVENT_ID = 8;
    private static final int RISING_EDGE = 1;

    private final PosixDescriptor events;

    /** Takes one line of a chip such as {@code /dev/gpiochip0}, until the close. */
    public GpioEdges(EventLoop loop, Path chipPath, int line) throws IOException {
        Openers open = new Openers(loop.handles());
        ByteBuffer request = struct(REQUEST_BYTES)
                .putInt(REQUEST_OFFSETS, line)
                .putInt(REQUEST_NUM_LINES, 1)
                .putLong(REQUEST_FLAGS, INPUT | EDGE_RISING | EDGE_FALLING);
        try (OwnedHandle chip = open.path(chipPath)) {
            open.ioctl(chip, GPIO_V2_GET_LINE_IOCTL, request);
        }
        try (OwnedHandle requested = loop.handles().adopt(request.getInt(REQUEST_FD))) {
            events = PosixDescriptor.of(loop, requested);
        }
    }

    /** The kernel queues the edges that come between two calls. */
    public CompletableFuture<Edge> next() {
        ByteBuffer event = struct(EVENT_BYTES);
        return events.readFully(event)
                .thenApply(count -> new Edge(event.getInt(EVENT_ID) == RISING_EDGE, event.getLong(EVENT_TIMESTAMP)));
    }

    @Override
    public void close() {
        events.close();
    }

    private static ByteBuffer struct(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder());
    }
}
