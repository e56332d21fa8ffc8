package io.sluice.platform;

import io.sluice.api.OwnedHandle;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The native side of the descriptor openers in {@code io.sluice.streams}, which documents and validates each call. A
 * facet of {@link Platform}. What only Linux has is {@code reactor.unsupported_platform} elsewhere.
 */
@ProviderType
public interface PosixOpeners {
    /**
     * One record read from an inotify instance.
     *
     * @param watch the watch descriptor, or -1 for an overflow
     * @param mask the {@link #inotifyBit}s of what happened
     * @param cookie pairs the two halves of a rename
     * @param name the entry in a watched directory, or empty
     */
    record InotifyRecord(int watch, int mask, int cookie, String name) {}

    /** Opens the master side of a new, unlocked pseudo-terminal. */
    OwnedHandle ptyMaster() throws IOException;

    /** Returns the path of a master's slave side. */
    Path ptySlavePath(OwnedHandle master) throws IOException;

    /** Returns the path of a terminal. */
    Path terminalPath(OwnedHandle terminal) throws IOException;

    /** Opens a socket by the system's own numbers. */
    OwnedHandle socket(int domain, int type, int protocol) throws IOException;

    /** Binds a socket to a {@code struct sockaddr}. */
    void bind(OwnedHandle socket, byte[] address) throws IOException;

    /** Sets a socket option by the system's own numbers. */
    void setOption(OwnedHandle socket, int level, int name, byte[] value) throws IOException;

    /** Connects a socket to a {@code struct sockaddr} without waiting, and returns false if that is still under way. */
    boolean connect(OwnedHandle socket, byte[] address) throws IOException;

    /** Returns up to {@code maxLength} bytes of a socket option. */
    byte[] getOption(OwnedHandle socket, int level, int name, int maxLength) throws IOException;

    /** Returns the index of a network interface. */
    int interfaceIndex(String name) throws IOException;

    /** Makes a request whose argument is the address of a buffer's remaining bytes. */
    int ioctl(OwnedHandle handle, int request, ByteBuffer argument) throws IOException;

    /** Makes a request whose argument is a number. */
    int ioctl(OwnedHandle handle, int request, int value) throws IOException;

    /** Opens an eventfd. */
    OwnedHandle eventfd(int initial, boolean semaphore) throws IOException;

    /** Opens a disarmed timerfd on the monotonic clock. */
    OwnedHandle timerfd() throws IOException;

    /** Sets a timerfd; a first delay of 0 disarms it. */
    void setTimerfd(OwnedHandle timerfd, long firstNanos, long intervalNanos) throws IOException;

    /** Opens a pidfd. */
    OwnedHandle pidfd(int pid) throws IOException;

    /** Opens an inotify instance. */
    OwnedHandle inotify() throws IOException;

    /** Returns the value of the constant {@code IN_name}. */
    int inotifyBit(String name);

    /** Adds or replaces a watch, and returns its descriptor. */
    int addWatch(OwnedHandle inotify, Path path, int mask) throws IOException;

    /** Removes a watch, if it still exists. */
    void removeWatch(OwnedHandle inotify, int watch);

    /** Decodes what one read of an inotify instance gave. */
    List<InotifyRecord> decodeInotify(ByteBuffer records);
}
