package io.sluice.streams.queue;

import io.sluice.api.OwnedHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What came for a call that nobody wanted any more, and goes to the next: bytes and then how the stream ended, or one
 * value. The bytes are a read buffer on the heap, which is dropped when it is empty.
 */
public final class KeptResult {
    /** A call that began on a handle, or at a position, that has since been given up. */
    private final @Nullable Call outdated;

    private @Nullable ByteBuffer bytes;
    private @Nullable Object value;
    private @Nullable Throwable end;

    /** Creates an empty one. */
    public KeptResult() {
        this(null);
    }

    KeptResult(@Nullable Call outdated) {
        this.outdated = outdated;
    }

    /** Returns the bytes, if there are any. Reading from the buffer takes them. */
    public @Nullable ByteBuffer bytes() {
        if (bytes != null && !bytes.hasRemaining()) {
            bytes = null;
        }
        return bytes;
    }

    /** Returns how many bytes there are. */
    public int size() {
        return bytes == null ? 0 : bytes.remaining();
    }

    /** Takes bytes that came after those held. */
    public void append(ByteBuffer later) {
        if (later.hasRemaining()) {
            bytes = join(bytes, later);
        }
    }

    /** Takes bytes that came before those held. */
    public void prepend(ByteBuffer earlier) {
        if (earlier.hasRemaining()) {
            bytes = join(earlier, bytes);
        }
    }

    /** Keeps a value. */
    public void setValue(Object unwanted) {
        value = unwanted;
    }

    /** Gives up the value. */
    public @Nullable Object takeValue() {
        Object taken = value;
        value = null;
        return taken;
    }

    /** Returns how the direction last ended. */
    public @Nullable Throwable end() {
        return end;
    }

    /** Keeps an end or a failure that the system reports only once, or with null drops it. */
    public void setEnd(@Nullable Throwable failure) {
        end = failure;
    }

    /** Closes the value if it is a handle, which nobody could take from a closed object. */
    void closeValue() {
        if (value instanceof OwnedHandle handle) {
            value = null;
            handle.close();
        }
    }

    boolean isOutdated(Call call) {
        return outdated == call;
    }

    private static ByteBuffer join(@Nullable ByteBuffer front, @Nullable ByteBuffer back) {
        ByteBuffer all =
                ByteBuffer.allocate((front == null ? 0 : front.remaining()) + (back == null ? 0 : back.remaining()));
        if (front != null) {
            all.put(front);
        }
        return (back == null ? all : all.put(back)).flip();
    }
}
