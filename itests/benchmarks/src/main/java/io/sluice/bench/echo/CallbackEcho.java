package io.sluice.bench.echo;

import io.sluice.api.BufferPool;
import io.sluice.api.IoBuffer;
import io.sluice.bench.harness.Subject;
import io.sluice.streams.Callback;
import io.sluice.streams.IoCallback;
import io.sluice.streams.IoObject;
import io.sluice.streams.TcpStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Echoes with the callback forms of a pooled read and a whole write. */
public final class CallbackEcho implements LoopServer.Form {
    private final @Nullable BufferPool pool;

    /** Reads into a pool of its own. */
    public CallbackEcho() {
        this(BufferPool.create(Subject.Server.BUFFER_BYTES, ReactorEcho.CAPACITY));
    }

    private CallbackEcho(@Nullable BufferPool pool) {
        this.pool = pool;
    }

    /** Reads into the loop's memory. */
    public static CallbackEcho adaptive() {
        return new CallbackEcho(null);
    }

    @Override
    public void serve(TcpStream stream) {
        new Connection(stream).read();
    }

    private final class Connection implements Callback<IoBuffer>, IoCallback {
        private final TcpStream stream;
        private @Nullable IoBuffer writing;

        Connection(TcpStream stream) {
            this.stream = stream;
        }

        void read() {
            if (pool == null) {
                stream.readSome(IoObject.FOREVER, this);
            } else {
                stream.readSome(pool, IoObject.FOREVER, this);
            }
        }

        @Override
        public void done(@Nullable IoBuffer filled, @Nullable Throwable failure) {
            if (filled == null) {
                stream.close();
            } else {
                writing = filled;
                stream.writeAll(filled, this);
            }
        }

        /** After a failed write, the next read ends the connection. */
        @Override
        public void done(long bytes, @Nullable Throwable failure) {
            Objects.requireNonNull(writing).release();
            read();
        }
    }
}
