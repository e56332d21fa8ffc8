package io.sluice.win32;

import io.sluice.spi.Operation;
import io.sluice.win32.sys.Block;

/** Contiguous memory that the kernel uses in place of an operation's several buffers. */
final class BounceBuffer {
    /** Only a pipe's message gets a larger buffer, and that one is not kept. */
    static final int USUAL_BYTES = 65_536;

    private final Block block;

    /** Allocates room for at least {@code bytes}, or throws {@code reactor.limit}. */
    BounceBuffer(int bytes) {
        block = new Block(bytes > USUAL_BYTES ? bytes : Integer.highestOneBit(Math.max(bytes, 256) * 2 - 1));
    }

    long address() {
        return block.address;
    }

    int capacity() {
        return block.bytes.capacity();
    }

    /** Copies the first {@code bytes} of a write here. */
    BounceBuffer gather(Operation write, int bytes) {
        for (int i = 0, done = 0; done < bytes; i++) {
            int part = Math.min(bytes - done, write.length(i));
            block.bytes.put(done, write.buffer(i).memory(), write.offset(i), part);
            done += part;
        }
        return this;
    }

    /** Copies what a read has brought to its buffers. */
    void scatter(Operation read, int bytes) {
        for (int i = 0, done = 0; done < bytes; i++) {
            int part = Math.min(bytes - done, read.length(i));
            read.buffer(i).memory().put(read.offset(i), block.bytes, done, part);
            done += part;
        }
    }
}
