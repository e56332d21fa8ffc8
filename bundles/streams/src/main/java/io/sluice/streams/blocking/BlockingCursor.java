package io.sluice.streams.blocking;

import io.sluice.internal.Arguments;
import io.sluice.streams.file.FileAccess;
import io.sluice.streams.file.PositionalChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SeekableByteChannel;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;

/** The blocking view of a {@link PositionalChannel}. Threads that share it take turns, as on a file channel. */
public final class BlockingCursor implements SeekableByteChannel {
    private final ReentrantLock turn = new ReentrantLock();
    private final PositionalChannel file;
    private final Duration timeout;
    private volatile long position;

    /** Creates a view at position 0, whose calls each take no longer than {@code timeout}. */
    public BlockingCursor(PositionalChannel file, Duration timeout) {
        Arguments.nanos(timeout, "timeout");
        this.file = file;
        this.timeout = timeout;
    }

    @Override
    public int read(ByteBuffer destination) throws IOException {
        return transfer(true, destination);
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return transfer(false, source);
    }

    @Override
    public long position() throws IOException {
        checkOpen();
        return position;
    }

    @Override
    public SeekableByteChannel position(long next) throws IOException {
        checkOpen();
        turn.lock();
        try {
            position = FileAccess.checkPosition(next, "position");
            return this;
        } finally {
            turn.unlock();
        }
    }

    @Override
    public long size() throws IOException {
        return file.access.size();
    }

    @Override
    public SeekableByteChannel truncate(long size) throws IOException {
        turn.lock();
        try {
            if (size < file.access.size()) {
                file.access.resize(size);
            }
            return position(Math.min(position, size));
        } finally {
            turn.unlock();
        }
    }

    @Override
    public boolean isOpen() {
        return file.isOpen();
    }

    @Override
    public void close() throws IOException {
        Blocking.close(file);
    }

    private int transfer(boolean read, ByteBuffer buffer) throws IOException {
        Blocking.check(file.loop());
        int before = Arguments.present(buffer, "the buffer").position();
        turn.lock();
        long start = position;
        try {
            return read
                    ? Blocking.await(file, file.read(start, buffer, false, timeout, true))
                    : Blocking.awaitWrite(file, file.write(start, buffer, true, timeout, true), 0);
        } finally {
            position = start + buffer.position() - before;
            turn.unlock();
        }
    }

    private void checkOpen() throws ClosedChannelException {
        if (!isOpen()) {
            throw new ClosedChannelException();
        }
    }
}
