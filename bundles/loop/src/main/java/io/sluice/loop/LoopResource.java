package io.sluice.loop;

import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Something that must end when its loop stops or the group that handed out the loop closes. Extend it to build a new
 * kind of stream. The protected methods belong to the loop's thread.
 */
@ConsumerType
public abstract class LoopResource {
    static final int UNLISTED = -1;

    private final EventLoop loop;
    int slot = UNLISTED;

    /** Creates a resource that the loop does not know of yet. */
    protected LoopResource(EventLoop loop) {
        this.loop = Arguments.present(loop, "loop");
    }

    /** Returns the loop that runs this object's callbacks. */
    public final EventLoop loop() {
        return loop;
    }

    /** Makes this known to the loop, if it is not yet. Throws {@code reactor.cancelled} if the loop is closed. */
    protected final void enlist() {
        loop.checkOpen();
        if (slot == UNLISTED) {
            loop.dispatcher().resources.add(this);
        }
    }

    /** Tells the loop that nothing is open or pending here any more. A stop waits for this. */
    protected final void delist() {
        if (slot != UNLISTED) {
            loop.dispatcher().resources.remove(this);
        }
    }

    /** Tells whether the loop stops because it has failed, and not because its owner asked. */
    protected boolean hasLoopFailed() {
        return loop.dispatcher().hasFailed();
    }

    /** Logs what one of this object's callbacks threw, under this object's name. */
    protected final void reportThrown(Throwable thrown) {
        loop.dispatcher().report(loop, this, thrown);
    }

    /**
     * Cancels and closes everything, and sees to it that {@link #delist} follows. It may be called again. If the reactor
     * is closed, no event will come for the operations that are still pending.
     */
    protected abstract void evict(ReactorException cause);
}
