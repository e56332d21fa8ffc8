package io.sluice.relay;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Sockets;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Descriptors that are kept for refusing clients. When the process has no other, one is spent to accept a client and close
 * it, since a client left in the backlog would wait in vain. Any thread.
 */
final class DescriptorReserve {
    /** Any listener may get a descriptor that another has spent, so they all admit clients only while this one is full. */
    static final DescriptorReserve SHARED = new DescriptorReserve();

    /** More than one, since a target that is being opened can take a spent descriptor and keep it. */
    private static final int SIZE = 4;

    private final Deque<OwnedHandle> spares = new ArrayDeque<>();
    private int users;

    private DescriptorReserve() {}

    synchronized void retain(Sockets sockets) {
        users++;
        refill(sockets);
    }

    synchronized void release() {
        if (--users == 0) {
            spares.forEach(OwnedHandle::close);
            spares.clear();
        }
    }

    /** Returns false if there are not enough descriptors to be had. */
    synchronized boolean refill(Sockets sockets) {
        try {
            while (users > 0 && spares.size() < SIZE) {
                spares.add(sockets.datagram(StandardProtocolFamily.INET));
            }
            return true;
        } catch (IOException | ReactorException e) {
            return !(e instanceof ReactorException refusal && refusal.code() == ErrorCode.LIMIT);
        }
    }

    /** Frees a descriptor, and tells whether there was one. */
    synchronized boolean spend() {
        OwnedHandle spare = spares.poll();
        if (spare != null) {
            spare.close();
        }
        return spare != null;
    }
}
