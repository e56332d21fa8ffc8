package io.sluice.posix.process;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.posix.handle.NativePaths;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.NativeAccess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** What a child does to its descriptors and directory before its program starts. */
final class SpawnActions implements AutoCloseable {
    /** The lowest descriptor that is not a standard stream. */
    static final int FIRST_PRIVATE = 3;

    /** On macOS a flag closes every descriptor that no action names. */
    static final boolean CLOSED_BY_FLAG = Abi.current().has("POSIX_SPAWN_CLOEXEC_DEFAULT");

    private static final int SPARE_NUMBERS = 1024;

    private static final Optional<Function> CHDIR = NativeAccess.function("posix_spawn_file_actions_addchdir_np");
    private static final Optional<Function> INHERIT = NativeAccess.function("posix_spawn_file_actions_addinherit_np");
    private static final Optional<Function> CLOSE_FROM =
            NativeAccess.function("posix_spawn_file_actions_addclosefrom_np");

    final Memory actions = new Memory(Abi.constant("sizeof(posix_spawn_file_actions_t)"));

    /** Before 2.20, glibc keeps a path's address and not a copy. */
    private final List<Memory> paths = new ArrayList<>();

    SpawnActions() {
        check(Spawning.posix_spawn_file_actions_init(actions));
    }

    void duplicate(int from, int to) {
        check(Spawning.posix_spawn_file_actions_adddup2(actions, from, to));
    }

    void open(int fd, Path path) {
        Memory name = keep(path);
        check(Spawning.posix_spawn_file_actions_addopen(actions, fd, name, Abi.constant("O_RDWR"), 0));
    }

    void inherit(int fd) {
        INHERIT.ifPresent(function -> check(function.invokeInt(new Object[] {actions, fd})));
    }

    void changeDirectory(Path directory) {
        Function function = CHDIR.orElseThrow(() -> new ReactorException(
                ErrorCode.UNSUPPORTED_PLATFORM,
                "a directory for the child needs glibc 2.29, musl 1.1.24, macOS 10.15 or FreeBSD 13.1"));
        check(function.invokeInt(new Object[] {actions, keep(directory)}));
    }

    /** Closes all but the standard streams. The JDK opens its files and sockets without close-on-exec. */
    void closeOthers() throws IOException {
        if (CLOSE_FROM.isPresent()) {
            check(CLOSE_FROM.get().invokeInt(new Object[] {actions, FIRST_PRIVATE}));
        } else if (!CLOSED_BY_FLAG) {
            closeByNumber();
        }
    }

    /**
     * For musl, and glibc before 2.34. Another thread may open a file between now and the spawn. That gets the lowest
     * free number, so this closes the free ones too, up to well beyond the highest that is open.
     */
    void closeByNumber() throws IOException {
        int next = FIRST_PRIVATE;
        for (int highest = highestOpen(); next <= highest + SPARE_NUMBERS; highest = highestOpen()) {
            for (; next <= highest + 2 * SPARE_NUMBERS; next++) {
                int error = Spawning.posix_spawn_file_actions_addclose(actions, next);
                if (error == Errno.EBADF && next > highest) {
                    // No file can be opened past the limit.
                    return;
                }
                check(error);
            }
        }
    }

    @Override
    public void close() {
        Spawning.posix_spawn_file_actions_destroy(actions);
        actions.close();
        paths.forEach(Memory::close);
    }

    static void check(int error) {
        if (error == Errno.EBADF) {
            // These calls only compare a number with a limit; whether it is open shows in the spawn.
            throw new ReactorException(
                    ErrorCode.LIMIT,
                    "cannot prepare a child process; too many descriptors are open, and posix_spawn takes none from"
                            + " 10,240 up on macOS, or past the limit on open files elsewhere",
                    Errno.describe(error));
        }
        Errno.orRefuse(-error, "prepare a child process");
    }

    private static int highestOpen() throws IOException {
        String[] open = new File("/proc/self/fd").list();
        if (open == null) {
            throw new IOException("cannot list /proc/self/fd, to keep this process's descriptors from the child");
        }
        return Arrays.stream(open).mapToInt(Integer::parseInt).max().orElse(0);
    }

    private Memory keep(Path path) {
        byte[] name = NativePaths.encode(path);
        Memory copy = new Memory(name.length);
        paths.add(copy);
        copy.write(0, name, 0, name.length);
        return copy;
    }
}
