package io.sluice.streams.tls;

import io.sluice.internal.Arguments;
import io.sluice.streams.ReadStream;
import io.sluice.streams.WriteStream;
import io.sluice.streams.queue.Closing;
import io.sluice.streams.queue.IoChannel;
import io.sluice.streams.transfer.StreamChannel;
import org.jspecify.annotations.Nullable;

/**
 * The streams that a TLS connection runs on, which may be one and the same.
 *
 * @param sourceChannel what is behind the source, if that is one of Sluice's
 * @param sinkChannel what is behind the sink, likewise
 */
public record Transport(
        ReadStream source,
        WriteStream sink,
        @Nullable StreamChannel sourceChannel,
        @Nullable StreamChannel sinkChannel) {

    /** Checks the streams. */
    @SuppressWarnings("ReferenceEquality") // A loop has no other equality.
    public Transport {
        if (Arguments.present(source, "the transport").loop()
                != Arguments.present(sink, "sink").loop()) {
            throw Arguments.invalid("the source and the sink are on different loops");
        }
    }

    /** Keeps a stop from closing the streams ahead of the connection. */
    void claim() {
        if (sourceChannel != null) {
            sourceChannel.becomeTransport();
        }
        if (sinkChannel != null) {
            sinkChannel.becomeTransport();
        }
    }

    /** Closes both as part of {@code owner}'s close, whose outcome is the sink's if that {@code counts}. */
    void close(IoChannel owner, boolean abort, boolean counts) {
        Closing closing = owner.closing();
        if (sinkChannel != null) {
            sinkChannel.closeAlongWith(owner);
        }
        closing.awaitAlso(abort && sinkChannel != null ? sinkChannel.abort(true) : sink.closeAsync(), counts);
        closing.awaitAlso(source.closeAsync(), false);
    }
}
