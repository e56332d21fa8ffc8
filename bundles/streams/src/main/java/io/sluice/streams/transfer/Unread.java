package io.sluice.streams.transfer;

import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.CallQueue;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Puts bytes before all that have not been read. It takes its turn, since an abandoned read may still bring later ones. */
final class Unread extends Call {
    private final ByteBuffer bytes;

    Unread(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    @Override
    protected void step(CallQueue queue) {
        complete();
        queue.stepEndedSoon(null);
    }

    @Override
    protected boolean isLimited() {
        return false;
    }

    /** A cancel does not stop it, or the bytes would be lost. */
    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        queue.keepFor(this).prepend(bytes);
    }
}
