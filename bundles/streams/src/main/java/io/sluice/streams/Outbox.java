package io.sluice.streams;

import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A datagram socket's sending direction. */
final class Outbox extends Lane {
    private @Nullable IoCallback callback;

    Outbox(AbstractIoObject socket) {
        super(socket);
    }

    /** The callback form. Any thread. */
    void send(IoBuffer buffer, @Nullable InetSocketAddress to, long deadline, IoCallback done) {
        if (isFree()) {
            start(buffer, to, deadline, done);
        } else {
            contend(() -> send(buffer, to, deadline, done), failure -> done.done(0, failure));
        }
    }

    /** The future form. Any thread. */
    IoFuture<Integer> send(ByteBuffer source, @Nullable InetSocketAddress to, Duration timeout) {
        return new Dispatch(Arguments.present(source, "source"), to, deadline(timeout)).launch();
    }

    @Override
    void moved(long bytes, @Nullable Throwable failure) {
        IoCallback done = Objects.requireNonNull(callback);
        vacate();
        try {
            done.done(bytes, failure);
        } finally {
            resume();
        }
    }

    private void start(IoBuffer buffer, @Nullable InetSocketAddress to, long deadline, IoCallback done) {
        occupy(deadline);
        callback = done;
        try {
            track(owner.loop().reactor().send(owner.registration(), buffer, to, this));
        } catch (IOException | RuntimeException e) {
            owner.loop().post(() -> moved(0, e));
        }
    }

    private final class Dispatch extends IoFuture<Integer> implements IoCallback {
        private final ByteBuffer source;
        private final @Nullable InetSocketAddress to;
        private final long deadline;
        private @Nullable IoBuffer staging;

        Dispatch(ByteBuffer source, @Nullable InetSocketAddress to, long deadline) {
            super(Outbox.this);
            this.source = source;
            this.to = to;
            this.deadline = deadline;
        }

        @Override
        void begin() {
            if (source.remaining() > Staging.STEP_BYTES) {
                finish(
                        null,
                        new IOException("a message of " + source.remaining() + " bytes is too long for a datagram"));
                return;
            }
            IoBuffer stage = Staging.take(source.remaining());
            staging = stage;
            stage.fillFrom(source.duplicate());
            start(stage, to, deadline, this);
        }

        @Override
        public void done(long bytes, @Nullable Throwable failure) {
            Staging.give(Objects.requireNonNull(staging));
            moved = bytes;
            source.position(source.position() + (int) Math.min(bytes, source.remaining()));
            finish((int) bytes, failure);
        }
    }
}
