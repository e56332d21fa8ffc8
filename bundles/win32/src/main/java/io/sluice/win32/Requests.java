package io.sluice.win32;

import io.sluice.spi.DriverHost;
import io.sluice.win32.sys.Block;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A port's {@link Request}s. They come in blocks of doubling size, so an address is found in a few comparisons. */
final class Requests {
    private static final int FIRST_BLOCK = 16;
    private static final int SPARE_BOUNCE_BUFFERS = 16;

    private record Slab(Block block, List<Request> requests) {}

    private final List<Slab> slabs = new ArrayList<>();
    private final ArrayDeque<Request> free = new ArrayDeque<>();
    private final ArrayDeque<BounceBuffer> spareBounceBuffers = new ArrayDeque<>();

    /** Returns cleared storage, or throws {@code reactor.limit} if direct memory is used up. */
    Request acquire() {
        if (free.isEmpty()) {
            grow();
        }
        Request request = free.removeLast();
        request.reset();
        request.inUse = true;
        return request;
    }

    /** Gives a request a bounce buffer until it is released, or throws {@code reactor.limit}. */
    BounceBuffer bounceBuffer(Request request, int bytes) {
        BounceBuffer spare = spareBounceBuffers.pollLast();
        BounceBuffer bounceBuffer = spare != null && spare.capacity() >= bytes ? spare : new BounceBuffer(bytes);
        request.bounceBuffer = bounceBuffer;
        return bounceBuffer;
    }

    /** Takes back storage that the kernel is done with, and disposes of what nobody took from it. */
    void release(Request request) {
        request.returnPooled();
        if (request.accepting != null) {
            request.accepting.close();
            request.accepting = null;
        }
        BounceBuffer bounceBuffer = request.bounceBuffer;
        if (bounceBuffer != null
                && bounceBuffer.capacity() <= BounceBuffer.USUAL_BYTES
                && spareBounceBuffers.size() < SPARE_BOUNCE_BUFFERS) {
            spareBounceBuffers.addLast(bounceBuffer);
        }
        request.bounceBuffer = null;
        request.watch = null;
        request.inUse = false;
        free.addLast(request);
    }

    /** Finds the request that a packet names. The address is never followed: a duplicate handle's calls queue here too. */
    @Nullable
    Request find(long address) {
        for (int i = slabs.size() - 1; i >= 0; i--) {
            Slab slab = slabs.get(i);
            long offset = address - slab.block.address;
            if (offset >= 0 && offset < (long) slab.requests.size() * Request.BYTES) {
                Request request = slab.requests.get((int) (offset / Request.BYTES));
                return request.inUse && request.address == address ? request : null;
            }
        }
        return null;
    }

    /** Frees the kernel objects, and quarantines the memory of any call that never ended. */
    void close(Kernel kernel, DriverHost host) {
        for (Slab slab : slabs) {
            for (Request request : slab.requests) {
                if (request.relay != null) {
                    request.relay.close();
                }
                if (request.event != 0) {
                    kernel.close(request.event, false);
                }
                if (request.accepting != null) {
                    request.accepting.close();
                }
                if (request.inUse) {
                    host.quarantine(request.memory);
                }
                if (request.bounceBuffer != null) {
                    host.quarantine(request.bounceBuffer);
                }
                if (request.pooled != null) {
                    host.quarantine(request.pooled);
                }
            }
        }
    }

    private void grow() {
        Request[] requests = new Request[FIRST_BLOCK << slabs.size()];
        Block block = new Block(requests.length * Request.BYTES);
        for (int i = 0; i < requests.length; i++) {
            requests[i] = new Request(block, i * Request.BYTES);
            free.addFirst(requests[i]);
        }
        slabs.add(new Slab(block, List.of(requests)));
    }
}
