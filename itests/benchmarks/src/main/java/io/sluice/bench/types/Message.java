package io.sluice.bench.types;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** What is sent to and fro. */
final class Message {
    private final byte[] bytes;
    private final ByteBuffer view;

    Message(int length) {
        bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        view = ByteBuffer.wrap(bytes);
    }

    byte[] bytes() {
        return bytes;
    }

    /** Checks several in a row. */
    void checkEach(ByteBuffer echoed) {
        for (int end = echoed.limit(), at = echoed.position(); at < end; at += bytes.length) {
            check(echoed.limit(at + bytes.length).position(at));
        }
    }

    void check(ByteBuffer echoed) {
        if (!view.equals(echoed)) {
            throw new IllegalStateException("other bytes came back");
        }
    }
}
