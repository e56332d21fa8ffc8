package io.sluice.posix.handle;

import static io.sluice.posix.sys.NativeAccess.result;

import com.sun.jna.Native;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.platform.PosixOpeners;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.GuardedMemory;
import io.sluice.posix.sys.Libc;
import io.sluice.posix.sys.Linux;
import io.sluice.posix.sys.NativeAccess;
import io.sluice.posix.sys.NativeBlock;
import java.io.IOException;
import java.lang.ref.Reference;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens pseudo-terminals, raw sockets and Linux's special descriptors. It holds no state. */
public final class DescriptorOpeners implements PosixOpeners {
    private static final int TERMINAL_NAME_BYTES = 1024;

    @Override
    public OwnedHandle ptyMaster() throws IOException {
        int flags = Abi.constant("O_RDWR") | Abi.constant("O_NOCTTY") | Abi.constant("O_CLOEXEC");
        int fd = Errno.orThrow(result(Calls.posix_openpt(flags)), "a pseudo-terminal");
        OwnedHandle master = new PosixHandle(fd, OwnedHandle.Type.DEVICE, false);
        try {
            Errno.orThrow(result(Calls.grantpt(fd)), "a pseudo-terminal");
            Errno.orThrow(result(Calls.unlockpt(fd)), "a pseudo-terminal");
            return master;
        } catch (IOException | RuntimeException e) {
            master.close();
            throw e;
        }
    }

    @Override
    public Path ptySlavePath(OwnedHandle master) throws IOException {
        byte[] name = new byte[TERMINAL_NAME_BYTES];
        return terminalName(Calls.ptsname_r(fd(master), name, name.length), name, master);
    }

    /** Only a master side has a slave side to name. */
    static boolean isPtyMaster(int fd) {
        return Calls.ptsname_r(fd, new byte[TERMINAL_NAME_BYTES], TERMINAL_NAME_BYTES) == 0;
    }

    @Override
    public Path terminalPath(OwnedHandle terminal) throws IOException {
        byte[] name = new byte[TERMINAL_NAME_BYTES];
        return terminalName(Calls.ttyname_r(fd(terminal), name, name.length), name, terminal);
    }

    @Override
    public OwnedHandle socket(int domain, int type, int protocol) throws IOException {
        String subject = "a socket of domain " + domain + ", type " + type + " and protocol " + protocol;
        int fd = Errno.orThrow(Descriptors.socket(domain, type, protocol), subject);
        return PosixHandle.ofSocket(fd, Descriptors.typeOf(fd), domain);
    }

    @Override
    public void bind(OwnedHandle socket, byte[] address) throws IOException {
        Errno.orThrow(result(Libc.bind(fd(socket), address, address.length)), "binding " + socket);
    }

    @Override
    public boolean connect(OwnedHandle socket, byte[] address) throws IOException {
        int fd = fd(socket);
        Errno.orThrow(PosixHandle.of(socket).makeNonBlocking(), socket);
        int result = result(Libc.connect(fd, address, address.length));
        if (result == -Abi.constant("EINPROGRESS") || result == -Errno.EINTR) {
            return false;
        }
        Errno.orThrow(result, "connecting " + socket);
        return true;
    }

    /** Some of Linux's options take the length for a count of larger units, and write that many. */
    @Override
    public byte[] getOption(OwnedHandle socket, int level, int name, int maxLength) throws IOException {
        try (GuardedMemory room = new GuardedMemory(maxLength)) {
            int[] length = {maxLength};
            int result = result(Calls.getsockopt(fd(socket), level, name, room.address(), length));
            Errno.orThrow(result, "option " + name + " at level " + level + " of " + socket);
            byte[] value = new byte[Math.min(length[0], maxLength)];
            room.bytes().get(value);
            return value;
        }
    }

    @Override
    public int interfaceIndex(String name) throws IOException {
        byte[] text = (name + "\0").getBytes(NativePaths.ENCODING);
        // musl would look up the first characters of a longer name.
        if (text.length <= Abi.constant("IF_NAMESIZE")) {
            int index = Calls.if_nametoindex(text);
            if (index != 0) {
                return index;
            }
            int error = Native.getLastError();
            if (Errno.describe(error).kind() == OsError.Kind.EXHAUSTED) {
                throw Errno.refusal(error, "look up the interface " + name);
            }
        }
        throw new SocketException("there is no network interface named " + name);
    }

    @Override
    public int ioctl(OwnedHandle handle, int request, ByteBuffer argument) throws IOException {
        return Ioctl.call(handle, request, argument);
    }

    @Override
    public int ioctl(OwnedHandle handle, int request, int value) throws IOException {
        return Ioctl.call(handle, request, value);
    }

    @Override
    public void setOption(OwnedHandle socket, int level, int name, byte[] value) throws IOException {
        int result = Descriptors.setOption(fd(socket), level, name, value);
        Errno.orThrow(result, "option " + name + " at level " + level + " of " + socket);
    }

    @Override
    public OwnedHandle eventfd(int initial, boolean semaphore) throws IOException {
        NativeAccess.require("eventfd", "linux");
        return special(Linux.eventfdCreate(initial, semaphore ? Abi.constant("EFD_SEMAPHORE") : 0), "an eventfd");
    }

    @Override
    public OwnedHandle timerfd() throws IOException {
        NativeAccess.require("timerfd", "linux");
        return special(Linux.timerfdCreate(0), "a timerfd");
    }

    @Override
    public void setTimerfd(OwnedHandle timerfd, long firstNanos, long intervalNanos) throws IOException {
        NativeAccess.require("timerfd", "linux");
        NativeBlock setting = new NativeBlock(Abi.constant("sizeof(struct itimerspec)"));
        setting.putTimespec(Abi.constant("offsetof(struct itimerspec, it_value)"), firstNanos);
        setting.putTimespec(Abi.constant("offsetof(struct itimerspec, it_interval)"), intervalNanos);
        try {
            Errno.orThrow(Linux.timerfdSet(fd(timerfd), setting.address()), "setting " + timerfd + " as a timerfd");
        } finally {
            Reference.reachabilityFence(setting);
        }
    }

    @Override
    public OwnedHandle pidfd(int pid) throws IOException {
        NativeAccess.require("pidfd", "linux");
        // A pidfd is always closed on exec.
        int fd = (int) Linux.call(Abi.constant("SYS_pidfd_open"), pid, 0, 0, 0, 0, 0);
        if (fd == -Abi.constant("ENOSYS")) {
            throw Errno.refusal(-fd, "open a pidfd, which needs Linux 5.3");
        }
        return special(fd, "process " + pid);
    }

    @Override
    public OwnedHandle inotify() throws IOException {
        NativeAccess.require("inotify", "linux");
        int fd = result(LinuxInotify.inotify_init1(Abi.constant("IN_CLOEXEC")));
        return special(fd, "an inotify instance (fs.inotify.max_user_instances limits them)");
    }

    @Override
    public int inotifyBit(String name) {
        return Abi.constant("IN_" + name);
    }

    @Override
    public int addWatch(OwnedHandle inotify, Path path, int mask) throws IOException {
        NativeAccess.require("inotify", "linux");
        int watch = result(LinuxInotify.inotify_add_watch(fd(inotify), NativePaths.encode(path), mask));
        if (watch == -Abi.constant("ENOSPC")) {
            throw Errno.refusal(-watch, "watch " + path + " within fs.inotify.max_user_watches");
        }
        return Errno.orThrow(watch, path);
    }

    @Override
    public void removeWatch(OwnedHandle inotify, int watch) {
        NativeAccess.require("inotify", "linux");
        // It fails only for a watch that the kernel has ended already, as it does when the file is deleted.
        LinuxInotify.inotify_rm_watch(fd(inotify), watch);
    }

    @Override
    public List<InotifyRecord> decodeInotify(ByteBuffer records) {
        return InotifyRecords.decode(records);
    }

    /** Returns a terminal's path as a C string, or null if the descriptor is no terminal. */
    public static byte @Nullable [] terminalNameOf(int fd) {
        byte[] name = new byte[TERMINAL_NAME_BYTES];
        return Calls.ttyname_r(fd, name, name.length) == 0 ? name : null;
    }

    /** Most systems return the error number from these two calls; some return -1 and set {@code errno}. */
    private static Path terminalName(int returned, byte[] name, OwnedHandle subject) throws IOException {
        Errno.orThrow(returned > 0 ? -returned : result(returned), subject);
        return Path.of(NativePaths.decode(name));
    }

    private static OwnedHandle special(int result, String subject) throws IOException {
        return new PosixHandle(Errno.orThrow(result, subject), OwnedHandle.Type.OTHER, false);
    }

    private static int fd(OwnedHandle handle) {
        return (int) PosixHandle.of(handle).value();
    }

    private static final class Calls {
        static {
            NativeAccess.bind(Calls.class);
        }

        static native int posix_openpt(int flags);

        static native int getsockopt(int fd, int level, int name, long value, int[] length);

        static native int if_nametoindex(byte[] name);

        static native int grantpt(int fd);

        static native int unlockpt(int fd);

        static native int ptsname_r(int fd, byte[] name, long length);

        static native int ttyname_r(int fd, byte[] name, long length);
    }

    private static final class LinuxInotify {
        static {
            NativeAccess.bind(LinuxInotify.class);
        }

        static native int inotify_init1(int flags);

        static native int inotify_add_watch(int fd, byte[] path, int mask);

        static native int inotify_rm_watch(int fd, int watch);
    }
}
