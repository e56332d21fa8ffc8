package io.sluice.loop;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.internal.Arguments;
import io.sluice.internal.Slots;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The wakers of one borrowed descriptor. The descriptor is registered only while a waker waits, so a number that is
 * closed and reused afterwards starts afresh. Everything here runs on the loop's thread.
 */
final class DescriptorWakers extends LoopResource {
    private static final List<Interest> DIRECTIONS = List.of(Interest.READ, Interest.WRITE, Interest.PRIORITY);

    private final int descriptor;
    private final Registration registration;
    private final Wait[] waits = new Wait[DIRECTIONS.size()];

    private DescriptorWakers(EventLoop loop, long descriptor) {
        super(loop);
        this.descriptor = (int) descriptor;
        this.registration = loop.reactor().register(loop.handles().borrow(descriptor), Interest.NONE);
        Arrays.setAll(waits, i -> new Wait(loop, DIRECTIONS.get(i)));
    }

    /** Returns the index of a single direction. */
    static int indexOf(Interest direction) {
        int index = DIRECTIONS.indexOf(Arguments.present(direction, "direction"));
        if (index < 0) {
            throw Arguments.invalid("direction is " + direction + "; use one of " + DIRECTIONS);
        }
        return index;
    }

    static void register(EventLoop loop, long descriptor, int direction, Waker waker) {
        DescriptorWakers wakers = find(loop, descriptor);
        try {
            loop.checkOpen();
            if (wakers == null) {
                wakers = open(loop, descriptor);
            }
            wakers.waits[direction].arm(waker);
        } catch (ReactorException e) {
            if (wakers != null) {
                wakers.endIfUnused();
            }
            loop.post(() -> waker.failed(e));
        } catch (Error e) {
            if (loop.reactor().failure() == null) {
                throw e;
            }
            ReactorException cause = loop.dispatcher().closed();
            loop.post(() -> waker.failed(cause));
        }
    }

    static void deregister(EventLoop loop, long descriptor) {
        DescriptorWakers wakers = find(loop, descriptor);
        if (wakers != null) {
            wakers.evict(ReactorException.shared(ErrorCode.CANCELLED, "the descriptor was deregistered"));
        }
    }

    /** The command that drops one direction's waker. */
    record Cancel(EventLoop loop, long descriptor, int direction) implements Runnable {
        @Override
        public void run() {
            DescriptorWakers wakers = find(loop, descriptor);
            if (wakers != null) {
                // While another direction is in use the wait stays pending: the next waker takes it over.
                wakers.waits[direction].waker = null;
                wakers.endIfUnused();
            }
        }
    }

    @Override
    protected void evict(ReactorException cause) {
        for (Wait wait : waits) {
            Waker waker = wait.take();
            if (waker != null) {
                loop().post(() -> waker.failed(cause));
            }
        }
        endIfUnused();
    }

    private static @Nullable DescriptorWakers find(EventLoop loop, long descriptor) {
        DescriptorWakers wakers =
                isIndex(descriptor) ? loop.dispatcher().descriptorWakers.get((int) descriptor) : null;
        return wakers != null && wakers.loop().scope == loop.scope ? wakers : null;
    }

    private static DescriptorWakers open(EventLoop loop, long descriptor) {
        Slots<DescriptorWakers> descriptorWakers = loop.dispatcher().descriptorWakers;
        if (!isIndex(descriptor)) {
            throw Arguments.invalid(descriptor + " is not a descriptor");
        }
        DescriptorWakers other = descriptorWakers.get((int) descriptor);
        if (other != null) {
            throw Arguments.invalid("descriptor " + descriptor + " is watched by " + other.loop().scope.owner);
        }
        DescriptorWakers wakers = new DescriptorWakers(loop, descriptor);
        descriptorWakers.set(wakers.descriptor, wakers);
        loop.dispatcher().resources.add(wakers);
        return wakers;
    }

    private static boolean isIndex(long descriptor) {
        return descriptor >= 0 && descriptor < 1 << 30;
    }

    private void endIfUnused() {
        for (Wait wait : waits) {
            if (wait.waker != null) {
                return;
            }
        }
        if (slot != UNLISTED) {
            loop().dispatcher().descriptorWakers.set(descriptor, null);
            delist();
            if (registration.isValid()) {
                loop().reactor().deregister(registration);
            }
        }
    }

    private final class Wait extends Completion {
        private final Interest direction;
        private @Nullable Waker waker;
        private boolean pending;

        Wait(EventLoop loop, Interest direction) {
            super(loop);
            this.direction = direction;
        }

        void arm(Waker next) {
            if (!pending) {
                loop.reactor().await(registration, direction, this);
                pending = true;
            }
            Waker replaced = waker;
            waker = next;
            if (replaced != null && replaced != next) {
                loop.post(replaced::wake);
            }
        }

        @Nullable
        Waker take() {
            Waker taken = waker;
            waker = null;
            return taken;
        }

        @Override
        protected void completed(Event event) {
            pending = false;
            Waker due = take();
            try {
                if (due != null && event.failure() instanceof ReactorException cause) {
                    due.failed(cause);
                } else if (due != null) {
                    due.wake();
                }
            } finally {
                // Only now, so that a waker that registers again keeps the kernel's registration.
                endIfUnused();
            }
        }
    }
}
