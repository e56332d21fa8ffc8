package io.sluice.streams;

import io.sluice.api.HandlePair;
import io.sluice.api.Handles;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactors;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.platform.PosixOpeners;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/**
 * Opens and sets up descriptors for a {@link PosixDescriptor} or for {@link EventLoop#register}. Each is the caller's
 * until it is assigned, and is not inherited by child processes. What this system lacks is {@code
 * reactor.unsupported_platform}, and running out of descriptors is {@code reactor.limit}. For inotify see {@link Inotify}.
 */
public final class Openers {
    private static final int MAX_RAW_BYTES = 1 << 16;

    /** A JVM has no memory this low, so a request that takes the number for an address fails. */
    private static final int MAX_IOCTL_VALUE = 0xFFFF;

    private final Handles handles;

    /** Creates openers on {@link EventLoop#handles} or {@link Reactors#handles}. */
    public Openers(Handles handles) {
        this.handles = Arguments.present(handles, "handles");
    }

    /** Opens a device or a FIFO as {@link Handles#open} does, without waiting for a carrier or for the other end. */
    public OwnedHandle path(Path path, OpenOption... options) throws IOException {
        return handles.open(path, options);
    }

    /** Opens a pipe; the reading end is first. */
    public HandlePair pipe() throws IOException {
        return handles.pipe();
    }

    /** Opens two connected stream sockets. */
    public HandlePair socketPair() throws IOException {
        return handles.socketPair();
    }

    /** Opens a pseudo-terminal, which does not become this process's controlling terminal. */
    public Pty pty() throws IOException {
        OwnedHandle master = posix().ptyMaster();
        try {
            Path slavePath = posix().ptySlavePath(master);
            return new Pty(master, openTerminal(slavePath), slavePath);
        } catch (IOException | RuntimeException e) {
            master.close();
            throw e;
        }
    }

    /**
     * Borrows descriptor 0, which Sluice never closes. No wait or transfer changes its flags, which {@code System.out}
     * and the shell may share. {@link StandardStreams#input} also serves a file, and Windows.
     */
    public OwnedHandle standardInput() {
        // Refuses a system on which 0 is not a descriptor.
        var unused = posix();
        return handles.borrow(0);
    }

    /** Opens a terminal again by its path, with flags of its own. Anything else is an {@link IOException}. */
    public OwnedHandle reopenTerminal(OwnedHandle terminal) throws IOException {
        return openTerminal(posix().terminalPath(terminal));
    }

    /** Opens a socket by the system's own numbers, as for netlink or CAN. Each read gives one message. */
    public OwnedHandle socket(int domain, int type, int protocol) throws IOException {
        return posix().socket(domain, type, protocol);
    }

    /** Binds a socket to the bytes of a {@code struct sockaddr}. Call it before the socket is assigned. */
    public void bind(OwnedHandle socket, byte[] address) throws IOException {
        posix().bind(socket, raw(address, "address"));
    }

    /** Sets a socket option by the system's own numbers. Call it before the socket is assigned. */
    public void setOption(OwnedHandle socket, int level, int name, byte[] value) throws IOException {
        posix().setOption(socket, level, name, raw(value, "value"));
    }

    /**
     * Connects a socket to the bytes of a {@code struct sockaddr}, and never waits. Call it before the socket is assigned.
     *
     * @return false if the connection is still being made; a wait for {@code WRITE} then ends with it, and the option
     *     {@code SO_ERROR} tells how
     */
    public boolean connect(OwnedHandle socket, byte[] address) throws IOException {
        return posix().connect(socket, raw(address, "address"));
    }

    /**
     * Returns a socket option by the system's own numbers, whether or not the socket is assigned. It must not be closed
     * during the call.
     *
     * @param maxLength the room for the value, up to 65,536; the result is as long as the system made it
     */
    public byte[] getOption(OwnedHandle socket, int level, int name, int maxLength) throws IOException {
        return posix().getOption(socket, level, name, Arguments.range(maxLength, 0, MAX_RAW_BYTES, "maxLength"));
    }

    /**
     * Returns the index of a network interface, even of one such as {@code can0} that has no address and that {@link
     * java.net.NetworkInterface} leaves out.
     *
     * @throws java.net.SocketException if there is none of that name
     */
    public int interfaceIndex(String name) throws IOException {
        if (Arguments.present(name, "name").indexOf('\0') >= 0) {
            throw Arguments.invalid("a name cannot hold the character U+0000");
        }
        return posix().interfaceIndex(name);
    }

    /**
     * Makes an {@code ioctl} whose argument is a structure, and returns its result. It runs on the calling thread, whether
     * or not the descriptor is assigned; that must not be closed meanwhile. The kernel works on a copy of the buffer's
     * remaining bytes, at most 65,536, which is copied back after a success. The position stays.
     *
     * <p>A buffer that is shorter than the request encodes, or than the kernel turns out to use, is {@code
     * reactor.invalid}. So are the requests that undo Sluice's flags or bring a signal, and the common ones whose
     * structure holds an address. In any other structure an address must be left 0, since the kernel would follow it.
     */
    public int ioctl(OwnedHandle handle, int request, ByteBuffer argument) throws IOException {
        // Its own limits, so that no other thread can move them between the check and the copy.
        ByteBuffer bytes = Arguments.present(argument, "argument").slice();
        if (bytes.isReadOnly()) {
            throw Arguments.invalid("the argument is read-only, and the kernel may answer in it");
        }
        Arguments.range(bytes.remaining(), 0, MAX_RAW_BYTES, "the length of argument");
        return posix().ioctl(handle, request, bytes);
    }

    /**
     * Makes an {@code ioctl} whose argument is a number from 0 to 65,535, or that has none. It is otherwise like {@link
     * #ioctl(OwnedHandle, int, ByteBuffer)}.
     */
    public int ioctl(OwnedHandle handle, int request, int value) throws IOException {
        return posix().ioctl(handle, request, Arguments.range(value, 0, MAX_IOCTL_VALUE, "value"));
    }

    /**
     * Opens a Linux eventfd. A write adds to its counter and a read takes it; each moves 8 bytes in the native order.
     *
     * @param semaphore whether a read takes 1 in place of the whole count
     */
    public OwnedHandle eventfd(int initial, boolean semaphore) throws IOException {
        return posix().eventfd(Arguments.range(initial, 0, Integer.MAX_VALUE, "initial"), semaphore);
    }

    /**
     * Opens a Linux timerfd on the monotonic clock. A read gives the number of expirations, as 8 bytes in the native order.
     *
     * @param interval zero for a timer that expires once
     */
    public OwnedHandle timerfd(Duration delay, Duration interval) throws IOException {
        OwnedHandle timerfd = posix().timerfd();
        try {
            restartTimerfd(timerfd, delay, interval);
            return timerfd;
        } catch (IOException | RuntimeException e) {
            timerfd.close();
            throw e;
        }
    }

    /** Gives a timerfd a new schedule, whether or not it is assigned. It must not be closed during the call. */
    public void restartTimerfd(OwnedHandle timerfd, Duration delay, Duration interval) throws IOException {
        // To the kernel a delay of zero means never.
        long delayNanos = Math.max(1, Arguments.nanos(delay, "delay"));
        posix().setTimerfd(timerfd, delayNanos, Arguments.nanos(interval, "interval"));
    }

    /** Opens a Linux pidfd, which is ready to read once the process has ended. Waiting on it reaps nothing. */
    public OwnedHandle pidfd(long pid) throws IOException {
        if (pid <= 0 || pid > Integer.MAX_VALUE) {
            throw Arguments.invalid(pid + " is not a process id");
        }
        return posix().pidfd((int) pid);
    }

    private OwnedHandle openTerminal(Path path) throws IOException {
        return handles.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    private PosixOpeners posix() {
        return Platform.facetOf(handles, PosixOpeners.class);
    }

    private static byte[] raw(byte[] bytes, String name) {
        Arguments.range(Arguments.present(bytes, name).length, 0, MAX_RAW_BYTES, "the length of " + name);
        return bytes;
    }
}
