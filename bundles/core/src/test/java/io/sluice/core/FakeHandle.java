package io.sluice.core;

import io.sluice.api.Interest;
import io.sluice.api.OsError;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Operation;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;

/** A stream whose bytes are a function of their position, so that a lost, repeated or misplaced one shows. */
public final class FakeHandle extends NativeHandle {
    /** Bytes that wait to be read; for an accept, connections that wait. */
    int available;

    /** Bytes that a write can add. */
    int room;

    /** What holds besides being readable and writable. */
    Interest conditions = Interest.NONE;

    long bytesRead;
    long bytesWritten;

    /** The attachments and requests through which the kernel refers to this handle. */
    int references;

    volatile int closes;

    public FakeHandle(long value, Type type, boolean borrowed) {
        super(value, type, borrowed);
    }

    /** Returns the bytes that belong at a position, in either direction. */
    byte[] bytesAt(long position, int count) {
        byte[] bytes = new byte[count];
        for (int i = 0; i < count; i++) {
            bytes[i] = (byte) ((position + i + raw()) % 251);
        }
        return bytes;
    }

    Interest ready() {
        return conditions
                .with(available > 0 ? Interest.READ : Interest.NONE)
                .with(room > 0 ? Interest.WRITE : Interest.NONE);
    }

    void read(DirectBuffer buffer, int offset, int count) {
        memory(buffer).put(offset, bytesAt(bytesRead, count));
        bytesRead += count;
        available -= count;
    }

    void write(DirectBuffer buffer, int offset, int count) {
        FakeKernel.check(
                memory(buffer).slice(offset, count).equals(ByteBuffer.wrap(bytesAt(bytesWritten, count))),
                "a write lost or repeated bytes");
        bytesWritten += count;
        room -= count;
    }

    @Override
    public long perform(Operation operation) {
        FakeKernel.check(isOpen() && operation.buffer(0).isLent(), "file work outlived its handle or its buffer");
        memory(operation.buffer(0)).put(operation.offset(0), bytesAt(operation.position(), operation.length(0)));
        return operation.length(0);
    }

    @Override
    public OsError error(int code) {
        return new OsError(code, "EFAKE", FakeKernel.INJECTED, OsError.Kind.OTHER);
    }

    @Override
    protected void closeNative() {
        FakeKernel.check(references == 0, "a handle was closed while the kernel referred to it");
        FakeKernel.check(closes == 0, "a handle was closed twice");
        closes = 1;
    }

    /** Reaches a lent buffer's memory as a driver does. An address of 0 is not cached, so this works every time. */
    private static ByteBuffer memory(DirectBuffer buffer) {
        AtomicReference<ByteBuffer> found = new AtomicReference<>();
        buffer.address(memory -> {
            found.set(memory);
            return 0;
        });
        return found.get();
    }
}
