package io.sluice.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IoBufferTest {
    private static void refused(ErrorCode code, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(ReactorException.class).hasMessageStartingWith(code.toString());
    }

    @Property(tries = 100, seed = "1")
    void bytesLeaveInTheOrderTheyCameWhicheverCallsMoveThem(@ForAll long seed) {
        Random random = new Random(seed);
        IoBuffer buffer = IoBuffer.allocate(1 + random.nextInt(20));
        ByteBuffer source = ByteBuffer.allocate(4000);
        random.nextBytes(source.array());
        ByteBuffer sink = ByteBuffer.allocate(4000);
        for (int step = 0; step < 100; step++) {
            source.limit(source.position() + random.nextInt(10));
            sink.limit(sink.position() + random.nextInt(10));
            switch (random.nextInt(6)) {
                case 0 -> buffer.fillFrom(source);
                case 1 -> buffer.drainTo(sink);
                case 2 -> assertThat(buffer.compact().room()).isEqualTo(buffer.capacity() - buffer.size());
                case 3 -> sink.limit(sink.capacity()).put(buffer.drain());
                case 4 -> {
                    int count = Math.min(buffer.room(), source.remaining());
                    buffer.writable().put(source.limit(source.position() + count));
                    buffer.produce(count);
                }
                default -> {
                    sink.limit(sink.capacity()).put(buffer.readable());
                    assertThat(buffer.consume(buffer.size()).room()).isEqualTo(buffer.capacity());
                }
            }
            assertThat(buffer.size()).isEqualTo(source.position() - sink.position());
        }
        assertThat(sink.flip()).isEqualTo(source.rewind().limit(sink.limit()));
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MIN_VALUE, -1, 3, Integer.MAX_VALUE})
    void aCountOutOfRangeChangesNothing(int count) {
        IoBuffer buffer = IoBuffer.allocate(4).put(new byte[] {1, 2});
        refused(ErrorCode.LIMIT, () -> buffer.consume(count));
        refused(ErrorCode.LIMIT, () -> buffer.produce(count));
        refused(ErrorCode.LIMIT, () -> buffer.put(new byte[3]));
        refused(ErrorCode.INVALID, () -> buffer.drainTo(ByteBuffer.allocate(1).asReadOnlyBuffer()));
        assertThat(buffer.drain()).containsExactly(1, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MIN_VALUE, -1, 0, (1 << 30) + 1, Integer.MAX_VALUE})
    void aSizeOutOfRangeIsRefused(int size) {
        refused(ErrorCode.LIMIT, () -> IoBuffer.allocate(size));
        refused(ErrorCode.LIMIT, () -> IoBuffer.allocateAligned(1, size));
        refused(ErrorCode.LIMIT, () -> BufferPool.create(size, 1));
        refused(ErrorCode.LIMIT, () -> BufferPool.create(1, size));
    }

    @Test
    void anAlignedBufferStartsOnItsBoundary() {
        IoBuffer buffer = IoBuffer.allocateAligned(100, 4096);
        assertThat(buffer.writable().alignmentOffset(0, 4096)).isZero();
        assertThat(buffer.capacity()).isEqualTo(100);
        refused(ErrorCode.INVALID, () -> IoBuffer.allocateAligned(100, 3));
    }

    @Test
    void aBufferForBulkStartsOnACacheLine() {
        BufferPool pool = BufferPool.create(16 << 10, 32);
        for (int i = 0; i < pool.capacity(); i++) {
            assertThat(pool.take().writable().alignmentOffset(0, 64)).isZero();
            assertThat(IoBuffer.allocate(1024).writable().alignmentOffset(0, 64))
                    .isZero();
        }
    }

    @Test
    void aViewsByteOrderDoesNotReachTheNextUser() {
        BufferPool pool = BufferPool.create(2, 1);
        IoBuffer first = pool.take();
        first.writable().order(ByteOrder.LITTLE_ENDIAN).putShort((short) 1);
        first.release();

        IoBuffer second = pool.take().put(new byte[] {0, 1});
        assertThat(second.readable().getShort()).isOne();
        second.readable().order(ByteOrder.LITTLE_ENDIAN);
        assertThat(second.writable().order()).isEqualTo(ByteOrder.BIG_ENDIAN);
    }

    @Test
    void aPoolIsBoundedAndHandsOutEmptyBuffers() {
        BufferPool pool = BufferPool.create(4, 1);
        IoBuffer buffer = pool.take().produce(3);
        refused(ErrorCode.LIMIT, pool::take);
        buffer.release();
        refused(ErrorCode.INVALID, buffer::release);
        assertThat(pool.taken()).isZero();
        assertThat(pool.take().room()).isEqualTo(4);
    }
}
