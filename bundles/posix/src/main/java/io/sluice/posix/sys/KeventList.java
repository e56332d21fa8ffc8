package io.sluice.posix.sys;

import java.nio.ByteBuffer;

/** An array of {@code struct kevent}. Hold it while the kernel has its address. For one thread at a time. */
public final class KeventList {
    private final int size;
    private final int ident;
    private final int filter;
    private final int flags;
    private final int filterFlags;
    private final int data;
    private final int key;
    private final NativeBlock block;
    private final ByteBuffer memory;

    /** Allocates {@code capacity} entries in a system's layout. */
    public KeventList(Abi abi, int capacity) {
        size = abi.value("sizeof(struct kevent)");
        ident = abi.value("offsetof(struct kevent, ident)");
        filter = abi.value("offsetof(struct kevent, filter)");
        flags = abi.value("offsetof(struct kevent, flags)");
        filterFlags = abi.value("offsetof(struct kevent, fflags)");
        data = abi.value("offsetof(struct kevent, data)");
        key = abi.value("offsetof(struct kevent, udata)");
        block = new NativeBlock(capacity * size);
        memory = block.bytes();
    }

    /** Returns the address of the first entry. */
    public long address() {
        return block.address();
    }

    /** Sets an entry, as {@code EV_SET} does with a {@code data} of 0. */
    public void set(int index, int newIdent, int newFilter, int newFlags, int newFilterFlags, long newKey) {
        int start = index * size;
        memory.putLong(start + ident, newIdent)
                .putShort(start + filter, (short) newFilter)
                .putShort(start + flags, (short) newFlags)
                .putInt(start + filterFlags, newFilterFlags)
                .putLong(start + data, 0)
                .putLong(start + key, newKey);
    }

    /** Returns an entry's descriptor or process id. */
    public int ident(int index) {
        return (int) memory.getLong(index * size + ident);
    }

    /** Returns an entry's {@code EVFILT_} value. */
    public int filter(int index) {
        return memory.getShort(index * size + filter);
    }

    /** Returns an entry's {@code EV_} flags. */
    public int flags(int index) {
        return memory.getChar(index * size + flags);
    }

    /** Returns an entry's {@code fflags}. */
    public int filterFlags(int index) {
        return memory.getInt(index * size + filterFlags);
    }

    /** Returns an entry's {@code data}, which with {@code EV_ERROR} is an {@code errno} or 0. */
    public long data(int index) {
        return memory.getLong(index * size + data);
    }

    /** Returns an entry's {@code udata}. */
    public long key(int index) {
        return memory.getLong(index * size + key);
    }
}
