package io.sluice.loop.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.IoBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BufferAllocatorTest {
    private final BufferAllocator allocator = new BufferAllocator(Runnable::run, () -> {});

    @Test
    void aLimitThatIsLoweredUnderStalledCopiesLeavesRoomToRead() {
        allocator.setLimitBytes(4 << 20);
        List<IoBuffer> stalled = takeAll(allocator.copies);

        allocator.setLimitBytes(1 << 20);
        allocator.review();

        assertThat(allocator.smallReads.hasRoom()).isTrue();
        assertThat(allocator.copies.hasRoom()).isFalse();

        stalled.forEach(IoBuffer::release);
        allocator.review();
        takeAll(allocator.smallWrites);

        assertThat(allocator.usedBytes()).isEqualTo(1 << 20);
    }

    private static List<IoBuffer> takeAll(BudgetedPool pool) {
        List<IoBuffer> taken = new ArrayList<>();
        while (pool.hasRoom()) {
            taken.add(pool.take());
        }
        return taken;
    }
}
