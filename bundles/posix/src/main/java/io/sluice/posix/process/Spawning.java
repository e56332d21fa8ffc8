package io.sluice.posix.process;

import com.sun.jna.Pointer;
import io.sluice.posix.sys.NativeAccess;
import org.jspecify.annotations.Nullable;

/** The C library's functions for child processes. Those named {@code posix_spawn} return 0 or an error number. */
final class Spawning {
    static {
        NativeAccess.bind(Spawning.class);
    }

    private Spawning() {}

    static native int posix_spawn(
            int[] pid, byte[] path, Pointer actions, Pointer attributes, Pointer arguments, Pointer environment);

    static native int posix_spawnattr_init(Pointer attributes);

    static native int posix_spawnattr_destroy(Pointer attributes);

    static native int posix_spawnattr_setflags(Pointer attributes, short flags);

    static native int posix_spawnattr_setsigmask(Pointer attributes, byte[] signals);

    static native int posix_spawnattr_setsigdefault(Pointer attributes, byte[] signals);

    static native int posix_spawn_file_actions_init(Pointer actions);

    static native int posix_spawn_file_actions_destroy(Pointer actions);

    static native int posix_spawn_file_actions_adddup2(Pointer actions, int from, int to);

    static native int posix_spawn_file_actions_addclose(Pointer actions, int fd);

    static native int posix_spawn_file_actions_addopen(Pointer actions, int fd, Pointer path, int flags, int mode);

    static native int sigdelset(byte[] signals, int signal);

    static native int sigaction(int signal, long action, byte[] previous);

    static native long signal(int signal, long handler);

    static native @Nullable Pointer getenv(byte[] name);

    static native int access(byte[] path, int mode);

    static native int kill(int pid, int signal);

    /** FreeBSD's id has 64 bits; the others read the low half. */
    static native int waitid(int kind, long id, byte[] information, int options);
}
