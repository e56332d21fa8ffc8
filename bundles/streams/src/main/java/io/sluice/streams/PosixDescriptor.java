package io.sluice.streams;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A stream on any POSIX descriptor that can be polled: a terminal or other character device, a pipe, an eventfd, a
 * netlink or CAN socket. {@link #assign} refuses regular files, block devices and directories, and every handle on
 * Windows, with {@code reactor.unsupported_platform}.
 *
 * <p>The first read or write of anything but a socket sets {@code O_NONBLOCK}, for good. The flag belongs to the open file
 * description, so a {@code dup} shares it. Assigning and waiting change no flag.
 */
public final class PosixDescriptor extends HandleStream {
    private static final boolean WINDOWS = java.io.File.separatorChar == '\\';

    private final Wait readable;
    private final Wait writable;
    private final Wait failed;
    private final Wait urgent;

    /** Creates a stream that is closed until a descriptor is {@link #assign}ed to it. */
    public PosixDescriptor(EventLoop loop) {
        super(loop);
        Lane rest = new Lane(this);
        readable = new Wait(input, Interest.READ);
        writable = new Wait(output, Interest.WRITE);
        failed = new Wait(rest, Interest.ERROR);
        urgent = new Wait(rest, Interest.PRIORITY);
    }

    /** Creates a stream and assigns {@code handle} to it. If that throws, the handle stays the caller's. */
    public static PosixDescriptor of(EventLoop loop, OwnedHandle handle) {
        PosixDescriptor descriptor = new PosixDescriptor(loop);
        descriptor.assign(handle);
        return descriptor;
    }

    /** Takes over a raw descriptor, as {@link #assign(OwnedHandle)} does. If that throws, it stays the caller's. */
    public void assign(long descriptor) {
        holdRaw(descriptor);
    }

    /**
     * Waits until the kernel says that a condition holds, and reports the conditions found. An error or a hang-up ends
     * any wait. A wait to read or write takes the place of a read or a write in its direction.
     *
     * @param condition one of {@code READ}, {@code WRITE}, {@code ERROR} and {@code PRIORITY}; the last two share a
     *     direction
     */
    public void await(Interest condition, Duration timeout, Callback<Interest> callback) {
        Wait wait = waitFor(condition);
        wait.lane.request(wait, Lane.deadline(timeout), callback);
    }

    /** Waits as {@link #await(Interest, Duration, Callback)} does. */
    public IoFuture<Interest> await(Interest condition, Duration timeout) {
        Wait wait = waitFor(condition);
        return wait.lane.request(wait, Lane.deadline(timeout));
    }

    /** Waits without a timeout. */
    public IoFuture<Interest> await(Interest condition) {
        return await(condition, FOREVER);
    }

    @Override
    void check(OwnedHandle handle) {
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

    private final class Wait implements Verb<Interest> {
        private final Lane lane;
        private final Interest condition;

        Wait(Lane lane, Interest condition) {
            this.lane = lane;
            this.condition = condition;
        }

        @Override
        public long submit(Reactor reactor, Lane attachment) throws IOException {
            return reactor.await(registration(), condition, attachment);
        }

        @Override
        public Interest result(Event event) {
            return event.ready();
        }

        @Override
        public @Nullable Interest ready() {
            return condition == Interest.READ && input.hasKept() ? condition : null;
        }
    }
}
