package io.sluice.streams.serial;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Input from a terminal with {@code PARMRK}, which puts 0xFF 0x00 before a damaged byte and doubles a good 0xFF. It is
 * split into runs of good bytes, with one error for each run of damaged ones.
 */
final class MarkedInput {
    private static final byte MARK = (byte) 0xFF;

    /** An empty buffer is an error. */
    private final ArrayDeque<ByteBuffer> runs = new ArrayDeque<>();

    /** How much of a mark has come: a read can end inside one. */
    private int markBytes;

    private boolean damaged;

    /** Takes what a read has brought. */
    void add(ByteBuffer raw) {
        ByteBuffer good = ByteBuffer.allocate(raw.remaining());
        while (raw.hasRemaining()) {
            byte next = raw.get();
            if (markBytes == 2) {
                markBytes = 0;
                good = endRun(good);
                if (!damaged) {
                    runs.add(ByteBuffer.allocate(0));
                }
                damaged = true;
            } else if (next == (markBytes == 0 ? MARK : 0)) {
                markBytes++;
            } else {
                markBytes = 0;
                damaged = false;
                good.put(next);
            }
        }
        var unused = endRun(good);
        // Damage that comes later is reported again, or a line at the wrong rate would fall silent.
        damaged &= markBytes > 0;
    }

    boolean isEmpty() {
        return next() == null;
    }

    /** Returns the good bytes that come next, or null if there are none. Reading from the buffer takes them. */
    @Nullable
    ByteBuffer good() {
        ByteBuffer next = next();
        return next != null && next.hasRemaining() ? next : null;
    }

    /** Takes the error that comes next. */
    void skipError() {
        runs.remove();
    }

    private @Nullable ByteBuffer next() {
        ByteBuffer first = runs.peek();
        if (first != null && first.capacity() > 0 && !first.hasRemaining()) {
            runs.remove();
        }
        return runs.peek();
    }

    /** Queues the bytes put so far, and returns the room behind them. */
    private ByteBuffer endRun(ByteBuffer good) {
        if (good.position() > 0) {
            runs.add(good.slice(0, good.position()));
        }
        return good.slice();
    }
}
