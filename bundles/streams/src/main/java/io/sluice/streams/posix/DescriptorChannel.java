package io.sluice.streams.posix;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.spi.NativeHandle;
import io.sluice.streams.Callback;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.KeptResult;
import io.sluice.streams.queue.SingleOperation;
import io.sluice.streams.transfer.Framing;
import io.sluice.streams.transfer.HandleStreamChannel;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Any POSIX descriptor that can be polled. Each of its reads and writes can be a record, as on a tun device. */
public final class DescriptorChannel extends HandleStreamChannel {
    private static final boolean WINDOWS = java.io.File.separatorChar == '\\';

    private final CallQueue others = new CallQueue(this);
    private final Wait readable = new Wait(reads, Interest.READ);
    private final Wait writable = new Wait(writes, Interest.WRITE);
    private final Wait failed = new Wait(others, Interest.ERROR);
    private final Wait urgent = new Wait(others, Interest.PRIORITY);
    private boolean duplex;
    private boolean messages;

    /** Creates a closed descriptor. */
    public DescriptorChannel(EventLoop loop) {
        super(loop);
    }

    /** The callback form of a wait. Any thread. */
    public void await(Interest condition, Duration timeout, Callback<Interest> callback) {
        Wait wait = waitFor(condition);
        wait.start(wait.queue, Deadlines.after(timeout), callback);
    }

    /** The future form of a wait. Any thread. */
    public CallFuture<Interest> await(Interest condition, Duration timeout) {
        Wait wait = waitFor(condition);
        return wait.start(wait.queue, Deadlines.after(timeout), false);
    }

    @Override
    protected boolean anyQueue(Predicate<CallQueue> test) {
        return super.anyQueue(test) || test.test(others);
    }

    @Override
    protected String kind() {
        return "descriptor";
    }

    @Override
    protected void check(OwnedHandle handle) {
        if (WINDOWS) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, "Windows has no POSIX descriptors");
        }
        // A list of what is refused: an eventfd, timerfd, pidfd or inotify instance has no file type to accept it by.
        if (handle.type() == OwnedHandle.Type.FILE || handle.type() == OwnedHandle.Type.DIRECTORY) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    handle + " cannot be polled; use file I/O, or EventLoop.register for a sysfs or procfs file");
        }
    }

    /** The input of a borrowed descriptor is someone else's too. */
    @Override
    protected void assigned(OwnedHandle handle) {
        super.assigned(handle);
        messages = ((NativeHandle) handle).carriesMessages();
        duplex = !handle.isBorrowed()
                && (handle.type() == OwnedHandle.Type.STREAM_SOCKET || handle.type() == OwnedHandle.Type.DEVICE);
    }

    @Override
    protected boolean isDuplex() {
        return duplex;
    }

    @Override
    protected Framing framing() {
        return messages ? Framing.MESSAGES : Framing.RECORDS;
    }

    private Wait waitFor(Interest condition) {
        if (condition == Interest.READ) {
            return readable;
        }
        if (condition == Interest.WRITE) {
            return writable;
        }
        if (condition == Interest.ERROR || condition == Interest.PRIORITY) {
            return condition == Interest.ERROR ? failed : urgent;
        }
        throw Arguments.invalid("the condition is " + condition + "; use one of READ, WRITE, ERROR and PRIORITY");
    }

    private final class Wait extends SingleOperation<Interest, Interest> {
        private final CallQueue queue;
        private final Interest condition;

        Wait(CallQueue queue, Interest condition) {
            this.queue = queue;
            this.condition = condition;
        }

        @Override
        protected @Nullable Interest ready(CallQueue unused) {
            return condition == Interest.READ && reads.hasKept() ? condition : null;
        }

        @Override
        protected long submit(CallQueue unused) throws IOException {
            return queue.reactor().await(registration(), condition, queue);
        }

        @Override
        protected Interest result(Event event) {
            return event.ready();
        }

        @Override
        protected Interest value(Interest ready) {
            return ready;
        }

        /** The next wait asks the kernel afresh. */
        @Override
        protected void keep(KeptResult kept, Interest ready) {}
    }
}
