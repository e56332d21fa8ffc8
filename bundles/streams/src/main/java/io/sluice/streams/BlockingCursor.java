package io.sluice.streams;

import io.sluice.internal.Arguments;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SeekableByteChannel;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;

/** The blocking view of a {@link PositionalHandle}. Threads that share it take turns, as on a file channel. */
final class BlockingCursor implements SeekableByteChannel {
    private final ReentrantLock turn = new ReentrantLock();
    private final PositionalHandle file;
    private final Duration timeout;
    private volatile long position;

    BlockingCursor(PositionalHandle file, Duration timeout) {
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
        return file.size();
    }

    @Override
    public SeekableByteChannel truncate(long size) throws IOException {
        turn.lock();
        try {
            if (size < file.size()) {
                file.resize(size);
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
    public void close() {
        file.close();
    }

    private int transfer(boolean read, ByteBuffer buffer) throws IOException {
        Blocking.check(file);
        int before = Arguments.present(buffer, "the buffer").position();
        turn.lock();
        long start = position;
        try {
            return read
                    ? Blocking.read(file, file.readSomeAt(start, buffer, timeout))
                    : Blocking.write(file, file.writeAllAt(start, buffer, timeout));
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
