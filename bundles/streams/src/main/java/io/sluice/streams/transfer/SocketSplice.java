package io.sluice.streams.transfer;

import io.sluice.api.Registration;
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

    /** The sink's registration that was last asked for a splicer. */
    private @Nullable Registration asked;

    SocketSplice(StreamChannel source, StreamChannel sink) {
        this.source = source;
        this.sink = sink;
    }

    /** Tells whether the streams can be spliced now. */
    boolean isPossible() throws IOException {
        if (!source.splices() || !sink.loop().inLoop() || !sink.splices() || source.reads.hasKept()) {
            return false;
        }
        if (!sink.registration().equals(asked)) {
            asked = sink.registration();
            close();
            splicer = handleOf(sink).newSplicer();
        }
        return splicer != null;
    }

    /**
     * Takes what has arrived, and leaves in {@code rest} what the sink has no room for. It never goes ahead of a write
     * that the sink has accepted. Returns the bytes taken, or 0 if a read has to go on.
     */
    int move(DirectBuffer rest) throws IOException {
        if (!isPossible() || splicer == null || !sink.writes.admitsSplice()) {
            return 0;
        }
        int taken = splicer.move(handleOf(source), handleOf(sink), rest);
        NativeHandle reset = splicer.resetSide();
        if (reset != null) {
            (reset == handleOf(sink) ? sink : source).noteReset();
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
