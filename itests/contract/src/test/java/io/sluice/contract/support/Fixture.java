package io.sluice.contract.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.BufferPool;
import io.sluice.api.HandlePair;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.kqueue.StandInBackend;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Opens what a test needs on the backend under test and closes it afterwards. Then no handle may be open, no buffer
 * lent or missing from its pool, and the {@link LeakCheck} must pass. Declare it with {@code @RegisterExtension}.
 */
public final class Fixture implements BeforeEachCallback, AfterEachCallback {
    /** What a socket pair holds on BSD. Linux doubles the size that it is given. */
    private static final int BSD_PAIR_BYTES = 8192;

    private final LeakCheck leaks = new LeakCheck();
    private final List<Reactor> reactors = new CopyOnWriteArrayList<>();
    private final List<OwnedHandle> handles = new CopyOnWriteArrayList<>();
    private final List<IoBuffer> buffers = new CopyOnWriteArrayList<>();
    private final List<BufferPool> pools = new CopyOnWriteArrayList<>();

    /** Opens a reactor that the calling thread owns. */
    public Reactor reactor(int capacity) {
        return keep(BackendUnderTest.open(capacity));
    }

    /** Has a reactor closed after the test. */
    public Reactor keep(Reactor reactor) {
        reactors.add(reactor);
        return reactor;
    }

    /** Has a handle closed after the test. */
    public OwnedHandle keep(OwnedHandle handle) {
        handles.add(handle);
        return handle;
    }

    /** Opens a pipe. */
    public HandlePair pipe() throws IOException {
        return keepBoth(BackendUnderTest.handles().pipe());
    }

    /** Opens two connected sockets. */
    public HandlePair socketPair() throws IOException {
        HandlePair pair = keepBoth(BackendUnderTest.handles().socketPair());
        if (StandInBackend.isUnderTest()) {
            for (OwnedHandle end : List.of(pair.first(), pair.second())) {
                BackendUnderTest.handles()
                        .sockets()
                        .setOption(end, StandardSocketOptions.SO_SNDBUF, BSD_PAIR_BYTES / 2);
            }
        }
        return pair;
    }

    /** Allocates an empty buffer. */
    public IoBuffer buffer(int capacity) {
        IoBuffer buffer = IoBuffer.allocate(capacity);
        buffers.add(buffer);
        return buffer;
    }

    /** Allocates a buffer that is full of {@code text}. */
    public IoBuffer buffer(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return buffer(bytes.length).put(bytes);
    }

    /** Creates a pool to which every buffer must be back after the test. */
    public BufferPool pool(int bufferBytes, int capacity) {
        BufferPool pool = BufferPool.create(bufferBytes, capacity);
        pools.add(pool);
        return pool;
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        leaks.beforeEach(context);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        reactors.forEach(Reactor::close);
        handles.forEach(OwnedHandle::close);
        assertThat(handles).as("handles after close").noneMatch(OwnedHandle::isOpen);
        assertThat(buffers).as("buffers after close").noneMatch(IoBuffer::isLent);
        assertThat(pools.stream().mapToInt(BufferPool::taken).sum())
                .as("buffers missing from their pools")
                .isZero();
        leaks.afterEach(context);
    }

    private HandlePair keepBoth(HandlePair pair) {
        return new HandlePair(keep(pair.first()), keep(pair.second()));
    }
}
