package io.sluice.api;

import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A bounded source of events, driven by one thread. No user code runs inside it.
 *
 * <p><b>Threads.</b> The thread that opens a reactor owns it until that thread ends or calls {@link #disown}; the next
 * thread to use it is then the owner. Any thread may call {@link #wakeup}, {@link #close}, {@link #countBytes} and the
 * methods that only describe the reactor. Any other call from another thread is {@code reactor.invalid}.
 *
 * <p><b>Operations.</b> Each method that starts one returns its id. The operation begins no later than the next poll
 * and ends in exactly one {@link Event.Kind#COMPLETED} event, which carries the attachment and returns the buffers. A
 * registration has three directions: reading, writing, and the rest (priority, error, object signal). A second
 * operation in a direction before the first one's event is {@code reactor.invalid}.
 *
 * <p><b>Limits.</b> The capacity bounds, each on its own: registrations, timers, the events of one poll, and operations
 * that have no direction (file I/O and tasks). All operations together are bounded by four times the capacity. Cancel,
 * deregister and close never fail for lack of room.
 *
 * <p><b>Gaps.</b> While no backend serves the reactor, timers, wakeups, cancel and close work, and operations wait.
 * After the grace period they end with {@code reactor.unavailable} and new ones are refused with it, until a backend
 * returns. Handles stay open throughout.
 */
@ProviderType
public interface Reactor extends AutoCloseable {

    /** Opens a reactor through {@link Reactors#shared}; see {@link Reactors#withCapacity}. */
    static Reactor withCapacity(int capacity, String... backends) {
        return Reactors.shared().withCapacity(capacity, backends);
    }

    /** Returns the capacity, which never changes. */
    int capacity();

    /** Describes the backend in use or, during a gap, the last one. */
    Capabilities capabilities();

    /** Returns the occupancy and totals. */
    Counters counters();

    /** Adds bytes to the {@link #counters} that moved on a registered handle with no operation. Safe from any thread. */
    void countBytes(long read, long written);

    /** Returns the backend, owner and counters. */
    ReactorStatus status();

    /** Returns this system's openers. */
    Handles handles();

    /** Tells whether the reactor has neither been closed nor failed. */
    boolean isOpen();

    /**
     * Returns what made the reactor fail, or null. An {@link Error} in the middle of a call may leave its state half
     * changed, so the reactor then closes itself and the call throws that error. Safe from any thread.
     */
    @Nullable
    Throwable failure();

    /**
     * Takes over a handle; if the call throws, the handle stays the caller's, unchanged. While the handle is ready for
     * {@code interest}, polls keep reporting {@link Event.Kind#READY}. Pass {@link Interest#NONE} to use operations
     * alone. A handle that the kernel cannot watch, such as a disk file or the null device, is always ready.
     */
    Registration register(OwnedHandle handle, Interest interest);

    /** Replaces a registration's standing interest. */
    void modify(Registration registration, Interest interest);

    /**
     * Ends a registration at once, and voids its readiness events, even those already returned. Its operations are
     * cancelled and each still reports. The handle is closed, and the slot is free, once the kernel has given up the
     * last of them: at the latest when their events are returned. A borrowed handle is out of use on return.
     */
    void deregister(Registration registration);

    /**
     * Like {@link #deregister}, but waits until the kernel has let go, and gives the open handle back to the caller.
     *
     * @throws ReactorException {@code reactor.timeout} if that takes five seconds; the registration then stays valid
     */
    OwnedHandle release(Registration registration);

    /**
     * Waits once until the handle is ready for any of {@code interest}, has an error or is hung up. A handle that is
     * ready already is reported at once. The handle's flags are not touched.
     */
    long await(Registration registration, Interest interest, @Nullable Object attachment);

    /**
     * Reads at least one byte into the buffer's room, or meets the end of the stream. On POSIX systems the first read
     * or write of anything but a socket makes the handle non-blocking for good.
     */
    long read(Registration registration, IoBuffer buffer, @Nullable Object attachment);

    /** Reads into up to 1,024 buffers, filling each before the next. */
    long read(Registration registration, IoBuffer[] buffers, @Nullable Object attachment);

    /**
     * Reads into a buffer that is taken from the pool when bytes arrive. If the pool is empty then, the operation ends
     * with {@code reactor.limit} and the bytes stay unread.
     */
    long read(Registration registration, BufferPool pool, @Nullable Object attachment);

    /** Reads into a buffer of the pool, and takes no more than {@code maxBytes} from the handle. */
    long read(Registration registration, BufferPool pool, int maxBytes, @Nullable Object attachment);

    /** Writes some of the buffer's bytes, and removes those from it. An empty buffer gives a result of 0. */
    long write(Registration registration, IoBuffer buffer, @Nullable Object attachment);

    /** Writes from up to 1,024 buffers, emptying each before the next. */
    long write(Registration registration, IoBuffer[] buffers, @Nullable Object attachment);

    /** Reads from a file at a byte position. Positional operations run side by side, in no promised order. */
    long readAt(Registration registration, IoBuffer buffer, long position, @Nullable Object attachment);

    /** Writes to a file at a byte position. */
    long writeAt(Registration registration, IoBuffer buffer, long position, @Nullable Object attachment);

    /**
     * Has the kernel move up to {@code count} bytes from a file to {@code sink}, on a worker of the blocking pool. The
     * result is their number, 0 if a socket has no room, or the end of the file. The event names the sink, and ending
     * either registration cancels the operation.
     *
     * <p>A file gets a copy at {@code sinkPosition}; the operation fails if the two file systems cannot do that. A
     * connection ignores that position, and sends the file's own pages, so its peer can see changes to the file that
     * are made even after the event.
     *
     * @throws ReactorException {@code reactor.unsupported_platform} except on Linux, and for a socket that blocks
     */
    long copy(
            Registration file,
            long position,
            int count,
            Registration sink,
            long sinkPosition,
            @Nullable Object attachment);

    /** Forces a file's completed writes to storage, and its metadata too if asked. */
    long sync(Registration registration, boolean metadata, @Nullable Object attachment);

    /** Accepts one connection on a listening socket. */
    long accept(Registration registration, @Nullable Object attachment);

    /** Connects a socket to a resolved address. After a failure or a cancel the socket is only good for closing. */
    long connect(Registration registration, SocketAddress address, @Nullable Object attachment);

    /** Receives one datagram, which may be empty. */
    long receive(Registration registration, IoBuffer buffer, @Nullable Object attachment);

    /** Sends the buffer's bytes as one datagram; a null address means the connected peer. */
    long send(Registration registration, IoBuffer buffer, @Nullable SocketAddress address, @Nullable Object attachment);

    /**
     * Waits until a Windows kernel object is signalled, or until the server end of a named pipe has its client. A signal
     * that the wait consumed is always reported.
     */
    long awaitSignal(Registration registration, @Nullable Object attachment);

    /**
     * Runs a finite task on the shared blocking pool; its result wakes this reactor. If the pool is full, the operation
     * ends with {@code reactor.limit}.
     */
    long submit(Callable<?> task, @Nullable Object attachment);

    /** Runs a finite task on the caller's own pool. */
    long submit(BlockingPool pool, Callable<?> task, @Nullable Object attachment);

    /**
     * Asks an operation to end with {@code reactor.cancelled}. Its event still comes, and reports the real result if the
     * work won the race. Returns false if the operation has its result already or the id is stale.
     */
    boolean cancel(long operation);

    /**
     * Has an operation cancelled at a deadline, to end with {@code reactor.timeout}. Replaces an earlier deadline, and
     * takes no timer from the capacity. Returns false as {@link #cancel} does.
     */
    boolean expireAt(long operation, long deadlineNanos);

    /** Starts a timer and returns its id. Timers fire never early, in deadline order, and ties in the order started. */
    long scheduleAt(long deadlineNanos, long token);

    /** Starts a timer whose event carries an object. A token is cheaper when very many timers are pending. */
    long scheduleAt(long deadlineNanos, Object attachment);

    /**
     * Starts a timer that takes none from the capacity, for the deadline of something that is bounded in another way and
     * must not fail for lack of room. Past 2,097,152 of them it throws {@code reactor.limit}.
     */
    long scheduleDeadline(long deadlineNanos, Object attachment);

    /** Starts a timer that fires after a delay. */
    long scheduleAfter(Duration delay, long token);

    /** Stops a timer. Returns false if a poll has returned its event or it was cancelled before. */
    boolean cancelTimer(long timer);

    /** Creates room for up to {@code maxEvents} events, 1 to the capacity. Safe from any thread. */
    EventBatch newBatch(int maxEvents);

    /**
     * Waits for events and returns at most {@code maxEvents} of them; the rest stay for the next poll. Due timers and I/O
     * take turns, across polls too. The list is empty only if the context's deadline arrived during the wait.
     *
     * @throws ReactorException {@code reactor.timeout} if the deadline has passed on entry; {@code reactor.cancelled} if
     *     the context is cancelled, the thread is interrupted, or the reactor is closed during the wait; {@code
     *     reactor.limit} unless {@code maxEvents} is 1 to the capacity. No event is lost by any of them.
     */
    List<Event> poll(OperationContext context, int maxEvents);

    /** Like {@link #poll(OperationContext, int)}, but fills a batch, allocates nothing, and returns the count. */
    int poll(OperationContext context, EventBatch batch);

    /** Fills a batch with what is there now, without waiting, and returns the count. */
    int pollNow(EventBatch batch);

    /**
     * Makes the current or next poll return a {@link Event.Kind#WAKEUP}, after which the owner sees what the caller wrote
     * before the call. Calls coalesce. Harmless after close.
     */
    void wakeup();

    /** Gives up ownership, so that another thread can take the reactor over. */
    void disown();

    /**
     * Cancels all operations, waits for the kernel to give them up, and closes every adopted handle. Events not yet
     * returned are dropped, and lent buffers are the caller's again. Does nothing a second time.
     */
    @Override
    void close();
}
