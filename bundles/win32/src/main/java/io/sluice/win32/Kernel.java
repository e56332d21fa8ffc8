package io.sluice.win32;

import io.sluice.win32.sys.NativeAccess;
import org.jspecify.annotations.Nullable;

/**
 * The calls that a {@link Port} rests on. They are an interface so that tests can play what Windows documents and no
 * test machine does on demand. An {@code overlapped} is the address of an OVERLAPPED.
 */
public interface Kernel {

    /** Returns Windows itself, or throws {@code reactor.unsupported_platform} saying that {@code feature} needs it. */
    static Kernel system(String feature) {
        NativeAccess.require(feature);
        return NativeKernel.INSTANCE;
    }

    /** A thread-pool wait. */
    interface Wait {
        /** Has the callback run once when {@code handle} is signalled. With 0, queues no further callback. */
        void set(long handle);

        /** Waits for the callbacks that are queued or running, and cancels none. */
        void drain();

        /** Frees the wait. */
        void close();
    }

    /** A high-resolution timer that queues a packet. */
    interface Alarm {
        /** Replaces the time at which the packet comes, and tells whether it will. */
        boolean set(long delayNanos);

        /** Frees the timer. */
        void close();
    }

    /** Returns the system's description of an error. */
    String message(int error);

    /** Returns the error behind the {@code NTSTATUS} of a finished call on a handle that is not a socket. */
    int errorOf(int status);

    /** Closes a handle. */
    void close(long handle, boolean socket);

    /** Opens a completion port. */
    long openPort();

    /** Makes every overlapped call on a handle that does not fail at once queue a packet at the port. */
    int tie(long handle, long port);

    /** Undoes {@link #tie}, if this version of Windows can. */
    int untie(long handle);

    /** Queues a packet. Any thread. */
    int post(long port, long key, long overlapped);

    /** Takes up to {@code room} packets and stores at {@code count} how many, or returns {@code WAIT_TIMEOUT}. */
    int dequeue(long port, long entries, int room, long count, int timeoutMillis);

    /** Starts a read. */
    int read(long handle, long buffer, int length, long overlapped);

    /** Starts a write. */
    int write(long handle, long buffer, int length, long overlapped);

    /** Returns the length that a file system has for a file, or the negated error. */
    long fileLength(long handle);

    /** Returns the length of a volume or a drive, or the negated error. */
    long diskLength(long handle);

    /** Asks a pipe what it carries and how large its buffer is. */
    PipeShape shapeOf(long pipe);

    /** Starts waiting for a named pipe's client. */
    int awaitClient(long pipe, long overlapped);

    /** Asks for a call to end soon. Its packet still comes. */
    int cancel(long handle, long overlapped);

    /** Opens a handle to the socket driver, for {@link #pollSocket}. */
    long openSocketDriver();

    /** Asks Winsock, with one of its control codes, for the socket that lies under a layered provider's. */
    long innerSocket(long socket, int code);

    /** Starts a poll, whose question and answer are the {@code AFD_POLL_INFO} at {@code information}. */
    int pollSocket(long driver, long information, long overlapped);

    /** Opens an event that a satisfied wait resets. */
    long openEvent();

    /** Consumes an object's signal as any wait does, or returns {@code WAIT_TIMEOUT} if there is none now. */
    int takeSignal(long handle);

    /** Creates a wait that runs {@code callback} on a thread of the system's pool, or throws a refusal. */
    Wait createWait(Runnable callback);

    /** Creates an alarm whose packets have this key, or returns null if this version of Windows has none. */
    @Nullable
    Alarm createAlarm(long port, long key);
}
