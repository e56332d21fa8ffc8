package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A datagram socket's receiving direction, and what has arrived but found no taker. */
final class Inbox extends Lane {
    private record Kept(ByteBuffer bytes, InetSocketAddress sender) {}

    private @Nullable DatagramCallback callback;
    private @Nullable Kept kept;
    // The kernel reports a closed port only once.
    private @Nullable IOException keptFailure;
    private boolean stale;

    Inbox(AbstractIoObject socket) {
        super(socket);
    }

    /** The callback form. Any thread. */
    void receive(IoBuffer buffer, long deadline, DatagramCallback done) {
        if (isFree()) {
            start(buffer, deadline, done);
        } else {
            contend(() -> receive(buffer, deadline, done), failure -> done.done(0, null, false, failure));
        }
    }

    /** The future form. Any thread. */
    IoFuture<Datagram> receive(ByteBuffer destination, Duration timeout) {
        if (Arguments.present(destination, "destination").isReadOnly()) {
            throw Arguments.invalid("the destination is read-only");
        }
        return new Receipt(destination, deadline(timeout)).launch();
    }

    /** Drops what came from a socket that has been replaced, and what the call in progress may still bring from it. */
    void forget() {
        kept = null;
        keptFailure = null;
        stale = isTaken();
    }

    @Override
    void freed() {
        stale = false;
    }

    @Override
    void transferred(Event event) {
        if (event.failure() != null) {
            moved(0, event.failure());
        } else {
            finish((int) event.result(), (InetSocketAddress) event.sender(), event.truncated(), null);
        }
    }

    @Override
    void moved(long bytes, @Nullable Throwable failure) {
        finish(0, null, false, failure);
    }

    private void start(IoBuffer buffer, long deadline, DatagramCallback done) {
        occupy(deadline);
        callback = done;
        Kept earlier = kept;
        IOException earlierFailure = keptFailure;
        try {
            if (earlier != null && buffer.room() > 0) {
                int length = buffer.fillFrom(earlier.bytes());
                kept = null;
                owner.loop()
                        .post(() ->
                                finish(length, earlier.sender(), earlier.bytes().hasRemaining(), null));
            } else if (earlierFailure != null) {
                keptFailure = null;
                throw earlierFailure;
            } else {
                track(owner.loop().reactor().receive(owner.registration(), buffer, this));
            }
        } catch (IOException | RuntimeException e) {
            owner.loop().post(() -> moved(0, e));
        }
    }

    private void finish(
            int length, @Nullable InetSocketAddress sender, boolean truncated, @Nullable Throwable failure) {
        DatagramCallback done = Objects.requireNonNull(callback);
        vacate();
        try {
            done.done(length, sender, truncated, failure);
        } finally {
            resume();
        }
    }

    /** Receives into room for the longest datagram, so that one that nobody wants is whole for the next call. */
    private final class Receipt extends IoFuture<Datagram> implements DatagramCallback {
        private final ByteBuffer destination;
        private final long deadline;
        private @Nullable IoBuffer staging;

        Receipt(ByteBuffer destination, long deadline) {
            super(Inbox.this);
            this.destination = destination;
            this.deadline = deadline;
        }

        @Override
        void begin() {
            if (!destination.hasRemaining()) {
                throw Arguments.invalid("the destination has no room to receive into; clear it first");
            }
            IoBuffer stage = Staging.take(Staging.STEP_BYTES);
            staging = stage;
            start(stage, deadline, this);
        }

        @Override
        public void done(
                int length, @Nullable InetSocketAddress sender, boolean truncated, @Nullable Throwable failure) {
            IoBuffer stage = Objects.requireNonNull(staging);
            Datagram datagram = null;
            if (!decide()) {
                keep(stage, sender, failure);
            } else if (sender != null) {
                moved = stage.drainTo(destination);
                datagram = new Datagram((int) moved, sender, truncated || stage.size() > 0);
            }
            Staging.give(stage);
            this.finish(datagram, failure);
        }

        private void keep(IoBuffer stage, @Nullable InetSocketAddress sender, @Nullable Throwable failure) {
            if (stale) {
                return;
            }
            if (sender != null) {
                kept = new Kept(ByteBuffer.wrap(stage.drain()), sender);
            } else if (failure instanceof IOException once && !(once instanceof ClosedChannelException)) {
                keptFailure = once;
            }
        }
    }
}
