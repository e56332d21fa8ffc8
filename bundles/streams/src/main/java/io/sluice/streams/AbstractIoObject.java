package io.sluice.streams;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopResource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The life that every object of this package shares: opening, cancelling and closing, and its handle if it has one.
 * Only this package extends it.
 */
public abstract class AbstractIoObject extends LoopResource implements IoObject {
    static final long CLOSE_WAIT_MILLIS = 1000;

    /** A system call on the handle. */
    interface HandleCall<T> {
        T apply(OwnedHandle handle) throws IOException;
    }

    /** A system call on the handle that has no result. */
    interface HandleAction {
        void apply(OwnedHandle handle) throws IOException;
    }

    /** Counted by the lanes, of which a file may have thousands. Loop's thread only. */
    int busyLanes;

    // What other threads see. They clear it when they ask for a close; the rest belongs to the loop's thread.
    private volatile boolean open;
    private boolean live;
    private @Nullable Registration registration;
    private @Nullable OwnedHandle lastHandle;
    private volatile @Nullable Lane lanes;
    private @Nullable CompletableFuture<@Nullable Void> settled;

    AbstractIoObject(EventLoop loop) {
        super(loop);
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void cancel() {
        command(new Cancel(this));
    }

    @Override
    public void close() {
        if (loop().inLoop()) {
            shut();
            return;
        }
        awaitClose(loop(), closeAsync(), closeWaitMillis());
    }

    /** Waits for a close as {@link IoObject#close} does. */
    static void awaitClose(EventLoop loop, CompletableFuture<?> closed, long millis) {
        if (loop.mayBlock()) {
            try {
                closed.get(millis, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (ExecutionException | TimeoutException e) {
                // The close is queued, and happens when the loop gets to it.
            }
        }
    }

    @Override
    public CompletableFuture<@Nullable Void> closeAsync() {
        open = false;
        CompletableFuture<@Nullable Void> closed = new CompletableFuture<>();
        Runnable close = () -> {
            CompletableFuture<@Nullable Void> earlier = settled;
            if (earlier == null) {
                settled = closed;
            } else {
                var unused = earlier.thenAccept(closed::complete);
            }
            shut();
        };
        if (!command(close)) {
            closed.complete(null);
        }
        return closed;
    }

    @Override
    protected final void evict(ReactorException cause) {
        shut();
        if (!loop().reactor().isOpen()) {
            for (Lane lane = lanes; lane != null; lane = lane.sibling) {
                lane.lose(cause);
            }
        }
    }

    /** Throws if this type does not serve such a handle. It must change nothing. */
    void check(OwnedHandle handle) {}

    /** Refuses a handle of any other type, for {@link #check}. {@code what} ends the sentence "it is not ...". */
    static void require(OwnedHandle.Type type, OwnedHandle handle, String what) {
        if (handle.type() != type) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, handle + " is not " + what);
        }
    }

    /** Called when another handle has taken the place of the last one. */
    void replaced() {}

    /** Called whenever a handle has been taken over, after any {@link #replaced}. It must not throw. */
    void assigned(OwnedHandle handle) {}

    /** Called when an open object is closed, after its calls were cancelled. */
    void closed() {}

    /** Tells whether transfers must keep to the rules of direct I/O. Any thread. */
    boolean needsAlignment() {
        return false;
    }

    /** Returns how long {@link #close} waits. */
    long closeWaitMillis() {
        return CLOSE_WAIT_MILLIS;
    }

    /** Adds a lane. Any thread. */
    final synchronized void link(Lane lane) {
        lane.sibling = lanes;
        lanes = lane;
    }

    /** Runs a command that ends something: now on the loop's thread, and otherwise behind this thread's earlier calls. */
    final boolean command(Runnable command) {
        if (!loop().inLoop()) {
            return loop().post(command);
        }
        command.run();
        return true;
    }

    /** Opens an object that has no handle, or none yet. Loop's thread only. */
    final void opened() {
        enlist();
        live = true;
        open = true;
    }

    /** Tells the loop's thread whether the object is open, in the order of the commands that it has run. */
    final boolean isLive() {
        return live;
    }

    /** Returns the registration, on the loop's thread. */
    final Registration registration() throws ClosedChannelException {
        Registration current = registration;
        if (current == null) {
            throw new ClosedChannelException();
        }
        return current;
    }

    /** Implements {@link HandleHolder#assign}. */
    final void hold(OwnedHandle handle) {
        Arguments.present(handle, "handle");
        var unused = loop().call(() -> replace(handle));
    }

    /** Like {@link #hold}, for a native value that stays the caller's if this throws. */
    final void holdRaw(long value) {
        OwnedHandle handle = loop().handles().adopt(value);
        try {
            hold(handle);
        } catch (RuntimeException e) {
            handle.release();
            throw e;
        }
    }

    /** Gives up a handle that has no operation pending for another, on the loop's thread, and cancels no call. */
    final OwnedHandle exchange(OwnedHandle next) throws ClosedChannelException {
        OwnedHandle previous = loop().reactor().release(registration());
        try {
            registration = loop().reactor().register(next, Interest.NONE);
        } catch (RuntimeException e) {
            previous.close();
            shut();
            throw e;
        }
        lastHandle = next;
        return previous;
    }

    /** Implements {@link HandleHolder#release}. */
    final OwnedHandle letGo() {
        return loop().call(() -> {
            OwnedHandle handle = loop().reactor().release(held());
            registration = null;
            open = false;
            live = false;
            cancelLanes();
            settle();
            return handle;
        });
    }

    /** Implements {@link HandleHolder#nativeHandle}. */
    final long heldValue() {
        return loop().call(() -> held().handle().value());
    }

    /** Makes a system call on the loop's thread, where the handle cannot be closed meanwhile. */
    final <T> T withHandle(HandleCall<T> call) throws IOException {
        if (!open) {
            throw new ClosedChannelException();
        }
        try {
            return loop().call(() -> {
                try {
                    return call.apply(registration().handle());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    /** Like {@link #withHandle}, for a call that has no result. */
    final void onHandle(HandleAction action) throws IOException {
        var unused = withHandle(handle -> {
            action.apply(handle);
            return handle;
        });
    }

    /** Leaves the loop, if the object is closed and its last call has ended. */
    final void settle() {
        if (live || busyLanes > 0) {
            return;
        }
        delist();
        completeSettled();
    }

    private void completeSettled() {
        CompletableFuture<@Nullable Void> waiting = settled;
        settled = null;
        if (waiting != null) {
            waiting.complete(null);
        }
    }

    private Registration held() {
        Registration current = registration;
        if (current == null) {
            throw Arguments.invalid("the " + getClass().getSimpleName() + " is closed and holds no handle");
        }
        return current;
    }

    private Registration replace(OwnedHandle handle) {
        Registration old = registration;
        if (old != null && old.handle().value() == handle.value()) {
            throw Arguments.invalid("the " + getClass().getSimpleName() + " already holds " + handle);
        }
        check(handle);
        enlist();
        Registration fresh;
        try {
            fresh = loop().reactor().register(handle, Interest.NONE);
        } catch (RuntimeException e) {
            settle();
            throw e;
        }
        registration = fresh;
        opened();
        if (old != null) {
            cancelLanes();
            loop().reactor().deregister(old);
        }
        if (lastHandle != null && lastHandle != handle) {
            replaced();
        }
        lastHandle = handle;
        assigned(handle);
        return fresh;
    }

    private void shut() {
        Registration old = registration;
        boolean wasLive = live;
        registration = null;
        open = false;
        live = false;
        if (wasLive) {
            cancelLanes();
        }
        if (old != null && old.isValid()) {
            loop().reactor().deregister(old);
        }
        if (wasLive) {
            closed();
        }
        settle();
    }

    private void cancelLanes() {
        for (Lane lane = lanes; lane != null; lane = lane.sibling) {
            lane.cancel();
        }
    }

    private record Cancel(AbstractIoObject object) implements Runnable {
        @Override
        public void run() {
            object.cancelLanes();
        }
    }
}
