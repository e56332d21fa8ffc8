package io.sluice.streams.transfer;

import io.sluice.spi.DirectBuffer;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Splicer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A copy's way from one TCP stream to another on the same loop, on which the bytes stay in the kernel. */
final class SocketSplice {
    private final StreamChannel source;
    private final StreamChannel sink;
    private @Nullable Splicer splicer;
    private boolean asked;

    SocketSplice(StreamChannel source, StreamChannel sink) {
        this.source = source;
        this.sink = sink;
    }

    /** Tells whether the streams can be spliced now. */
    boolean isPossible() throws IOException {
        if (!source.splices() || !sink.loop().inLoop() || !sink.splices() || source.reads.hasKept()) {
            return false;
        }
        if (!asked) {
            asked = true;
            splicer = handleOf(sink).newSplicer();
        }
        return splicer != null;
    }

    /**
     * Takes what has arrived, and leaves in {@code rest} what the sink has no room for. It never goes ahead of a write
     * that the sink has accepted. Returns the bytes taken, or 0 if a read has to go on.
     */
    int move(DirectBuffer rest) throws IOException {
        if (splicer == null || !isPossible() || !sink.writes.admitsSplice()) {
            return 0;
        }
        int taken = splicer.move(handleOf(source), handleOf(sink), rest);
        if (splicer.sawSinkReset()) {
            sink.noteReset();
        }
        source.reads.reactor().countBytes(taken, taken - rest.size());
        return taken;
    }

    void close() {
        if (splicer != null) {
            splicer.close();
            splicer = null;
        }
    }

    private static NativeHandle handleOf(StreamChannel stream) throws IOException {
        return (NativeHandle) stream.registration().handle();
    }
}
