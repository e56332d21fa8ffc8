package io.sluice.bench.types;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** What is sent to and fro. */
final class Message {
    private final byte[] bytes;
    private final ByteBuffer view;
    private final ByteBuffer section;

    Message(int length) {
        bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        view = ByteBuffer.wrap(bytes);
        section = view.duplicate();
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

    /** Checks a part of several in a row, which begins {@code offset} bytes after the start of the first. */
    void checkPart(int offset, ByteBuffer part) {
        int from = offset % bytes.length;
        for (int end = part.limit(), at = part.position(); at < end; from = 0) {
            int length = Math.min(end - at, bytes.length - from);
            compare(
                    section.limit(from + length).position(from),
                    part.limit(at + length).position(at));
            at += length;
        }
    }

    void check(ByteBuffer echoed) {
        compare(view, echoed);
    }

    private static void compare(ByteBuffer sent, ByteBuffer echoed) {
        if (!sent.equals(echoed)) {
            throw new IllegalStateException("other bytes came back");
        }
    }
}
