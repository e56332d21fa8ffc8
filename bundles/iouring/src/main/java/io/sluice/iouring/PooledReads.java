package io.sluice.iouring;

import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.Linux;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import io.sluice.spi.DriverHost;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Supplies one driver's pooled reads: from their pool's {@link ProvidedBuffers} if any, and otherwise from a queue. */
final class PooledReads {
    private static final int MAX_GROUPS = 16;

    /**
     * Linux 6.1 keeps a group with an id below 64 when it is unregistered, and with it the head of its ring. The next
     * ring under that id would be read from the wrong place.
     */
    private static final int FIRST_GROUP = 64;

    private final Ring ring;
    private final List<ProvidedBuffers> groups = new ArrayList<>();
    private final ArrayDeque<OperationRequest> queued = new ArrayDeque<>();
    private final NativeBlock scratch = new NativeBlock(Long.BYTES);
    private final Review review;
    private final Retrieval retrieval;

    PooledReads(Ring ring, RequestScheduler scheduler) {
        this.ring = ring;
        review = new Review(scheduler);
        retrieval = new Retrieval(scheduler);
    }

    /** Returns the address of a byte that any request may overwrite. */
    long scratch() {
        return scratch.address();
    }

    /** Counts a read against the pool's provided buffers and returns them, or returns null if it has none. */
    @Nullable
    ProvidedBuffers join(DirectBufferPool pool) {
        ProvidedBuffers provided = find(pool);
        if (provided == null || !provided.isActive()) {
            return null;
        }
        provided.join();
        return provided;
    }

    /** Notes that bytes came for a read from this pool and no buffer was ready. */
    void missed(DirectBufferPool pool) {
        ProvidedBuffers provided = find(pool);
        if (provided == null && ProvidedBuffers.suits(pool)) {
            provided = create(pool);
        }
        if (provided != null) {
            provided.missed();
        }
    }

    /** Starts returning the pool's provided buffers, and tells whether that will free a buffer. */
    boolean giveBack(DirectBufferPool pool) {
        ProvidedBuffers provided = find(pool);
        if (provided == null) {
            return false;
        }
        provided.wantNone();
        retrieval.schedule();
        return provided.hasSurplus();
    }

    void refill() {
        for (int i = 0; i < groups.size(); i++) {
            ProvidedBuffers provided = groups.get(i);
            provided.refill();
            if (provided.isActive() && !review.isInKernel()) {
                review.schedule();
            }
        }
    }

    /** Queues a read that has input and no buffer. */
    void queue(OperationRequest read) {
        queued.add(read);
    }

    boolean hasQueue() {
        return !queued.isEmpty();
    }

    /** Lets up to {@code max} queued reads take a buffer, and returns their number. */
    int resumeQueued(int max) {
        int resumed = 0;
        while (resumed < max && !queued.isEmpty()) {
            resumed += queued.remove().resumeIfQueued() ? 1 : 0;
        }
        return resumed;
    }

    /** Returns the buffers to their pools, unless a read that was never given back may be writing to one. */
    void close(DriverHost host, boolean drained) {
        groups.forEach(provided -> provided.close(drained ? DirectBuffer::release : host::quarantine));
        if (!drained) {
            host.quarantine(scratch);
        }
        Descriptors.close(retrieval.fd);
    }

    private @Nullable ProvidedBuffers find(DirectBufferPool pool) {
        for (int i = 0; i < groups.size(); i++) {
            if (groups.get(i).isOf(pool)) {
                return groups.get(i);
            }
        }
        return null;
    }

    private @Nullable ProvidedBuffers create(DirectBufferPool pool) {
        if (groups.size() < MAX_GROUPS) {
            groups.add(new ProvidedBuffers(ring, pool, FIRST_GROUP + groups.size()));
            return groups.get(groups.size() - 1);
        }
        for (int i = 0; i < MAX_GROUPS; i++) {
            if (groups.get(i).isUnused()) {
                groups.set(i, new ProvidedBuffers(ring, pool, FIRST_GROUP + i)).close(DirectBuffer::release);
                return groups.get(i);
            }
        }
        return null;
    }

    /** A timer in the ring that runs while buffers are provided, so that no wait needs a timeout to review them. */
    private final class Review extends Request {
        private final NativeBlock period = new NativeBlock(Abi.constant("sizeof(struct timespec)"));

        Review(RequestScheduler scheduler) {
            super(scheduler);
            period.putTimespec(0, ProvidedBuffers.REVIEW_NANOS);
        }

        @Override
        boolean start(SubmissionEntry entry) {
            entry.call(Opcode.TIMEOUT, -1).memory(period.address(), 1);
            return true;
        }

        @Override
        void completed(int result, int flags) {
            for (int i = 0; i < groups.size(); i++) {
                groups.get(i).review();
            }
            retrieval.schedule();
        }
    }

    /**
     * Takes surplus buffers back. The kernel may pick from a ring at any moment and offers no way to remove an entry,
     * so each one is used up, on an eventfd that can always be read.
     */
    private final class Retrieval extends Request {
        final int fd;
        private @Nullable ProvidedBuffers source;

        Retrieval(RequestScheduler scheduler) {
            super(scheduler);
            int flags = Abi.constant("EFD_SEMAPHORE") | Abi.constant("EFD_NONBLOCK");
            fd = Errno.orRefuse(Linux.eventfdCreate(0, flags), "open an eventfd");
            scratch.bytes().putLong(0, Long.MAX_VALUE);
            Descriptors.write(fd, scratch.address(), Long.BYTES);
        }

        @Override
        boolean start(SubmissionEntry entry) {
            for (int i = 0; i < groups.size(); i++) {
                if (groups.get(i).hasSurplus()) {
                    source = groups.get(i);
                    source.join();
                    entry.call(Opcode.READ, fd).bufferFrom(source.group).length(Long.BYTES);
                    return true;
                }
            }
            return false;
        }

        @Override
        void completed(int result, int flags) {
            Objects.requireNonNull(source).retrieved(flags);
            schedule();
        }
    }
}
