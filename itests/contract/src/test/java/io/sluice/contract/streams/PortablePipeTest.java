package io.sluice.contract.streams;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.contract.support.Allocations;
import io.sluice.contract.support.Endings;
import io.sluice.loop.EventLoop;
import io.sluice.streams.Callback;
import io.sluice.streams.IoCallback;
import io.sluice.streams.Pipe;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PortablePipeTest extends StreamContract {
    @Override
    protected Link open() throws IOException {
        Pipe pipe = Pipe.open(loops.loop());
        return new Link(pipe.source(), pipe.sink());
    }

    @Test
    void aPipeJoinsTwoLoops() throws IOException {
        EventLoop writer = loops.driven(4).start();
        try (Pipe pipe = Pipe.open(loops.loop(), writer)) {
            join(pipe.sink().writeAll(Endings.bytes("across")));

            assertThat(Endings.read(pipe.source(), 6)).isEqualTo("across");
            assertThat(pipe.sink().loop()).isSameAs(writer);
        }
    }

    @Test
    void callbacksThatReadIntoAPoolAllocateNothing() throws IOException {
        Pipe pipe = Pipe.open(loops.loop());
        BufferPool pool = BufferPool.create(64, 4);
        IoBuffer message = IoBuffer.allocate(64);
        AtomicLong messages = new AtomicLong();
        class Carrier implements IoCallback, Callback<IoBuffer> {
            @Override
            public void done(long bytes, Throwable failure) {
                if (failure == null) {
                    pipe.source().readSome(pool, BOUND, this);
                }
            }

            @Override
            public void done(IoBuffer received, Throwable failure) {
                if (received != null) {
                    received.release();
                    messages.incrementAndGet();
                    pipe.sink().writeAll(message.produce(64), this);
                }
            }
        }
        pipe.sink().writeAll(message.produce(64), new Carrier());
        Allocations.assertNone(loops.loop(), messages::get);
    }

    @Test
    void aLoopWithRoomForOneEndKeepsNeither() {
        EventLoop small = loops.driven(1).start();

        Endings.assertRefused(ErrorCode.LIMIT, () -> Pipe.open(small));

        assertThat(small.call(small.reactor()::counters).registrations()).isZero();
    }
}
