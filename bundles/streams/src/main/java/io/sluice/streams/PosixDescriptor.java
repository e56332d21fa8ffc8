package io.sluice.streams;

import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.posix.DescriptorChannel;
import java.time.Duration;

/**
 * A stream on any POSIX descriptor that can be polled: a terminal or other character device, a pipe, an eventfd, a
 * netlink or CAN socket. {@link #assign} refuses regular files, block devices and directories, and every handle on
 * Windows, with {@code reactor.unsupported_platform}.
 *
 * <p>Each write may be a record to the device, so writes that wait are never gathered.
 *
 * <p>The first read or write of anything but a socket sets {@code O_NONBLOCK}, for good. The flag belongs to the open file
 * description, so a {@code dup} shares it. Assigning and waiting change no flag, and descriptors 0, 1 and 2
 * always keep theirs.
 */
public final class PosixDescriptor extends HandleStream {
    /** Creates a stream that is closed until a descriptor is {@link #assign}ed to it. */
    public PosixDescriptor(EventLoop loop) {
        super(new DescriptorChannel(loop));
    }

    /** Creates a stream and assigns {@code handle} to it. If that throws, the handle stays the caller's. */
    public static PosixDescriptor of(EventLoop loop, OwnedHandle handle) {
        PosixDescriptor descriptor = new PosixDescriptor(loop);
        descriptor.assign(handle);
        return descriptor;
    }

    /** Takes over a raw descriptor, as {@link #assign(OwnedHandle)} does. If that throws, it stays the caller's. */
    public void assign(long descriptor) {
        channel.assignRaw(descriptor);
    }

    /**
     * Waits until the kernel says that a condition holds, and reports the conditions found. An error or a hang-up ends
     * any wait. A wait to read or write takes its turn among the reads or the writes.
     *
     * @param condition one of {@code READ}, {@code WRITE}, {@code ERROR} and {@code PRIORITY}; the last two share a
     *     direction
     */
    public void await(Interest condition, Duration timeout, Callback<Interest> callback) {
        ((DescriptorChannel) channel).await(condition, timeout, callback);
    }

    /** Waits as {@link #await(Interest, Duration, Callback)} does. */
    public IoFuture<Interest> await(Interest condition, Duration timeout) {
        return ((DescriptorChannel) channel).await(condition, timeout);
    }

    /** Waits without a timeout. */
    public IoFuture<Interest> await(Interest condition) {
        return await(condition, FOREVER);
    }
}
