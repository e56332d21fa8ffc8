package io.sluice.posix.process;

import static io.sluice.posix.process.SpawnActions.check;
import static io.sluice.posix.sys.NativeAccess.result;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.platform.Processes.Launch;
import io.sluice.platform.Processes.Window;
import io.sluice.posix.handle.DescriptorOpeners;
import io.sluice.posix.handle.OpenRequest;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.Variadic;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call of {@code posix_spawn}, and what it needs. {@code posix_spawnp} would pass some files to a shell. */
final class Spawn {
    private static final String PATH = "PATH=";
    private static final Path NULL_DEVICE = Path.of("/dev/null");

    private final Launch launch;
    private final ChildKernel kernel;
    private final String program;
    private final @Nullable OwnedHandle[] ours = new OwnedHandle[SpawnActions.FIRST_PRIVATE];
    private final List<OwnedHandle> theirs = new ArrayList<>();
    private @Nullable OwnedHandle slave;

    Spawn(Launch launch, ChildKernel kernel) {
        this.kernel = kernel;
        this.launch = launch;
        this.program = launch.words().get(0);
    }

    PosixChild start() throws IOException {
        // Copying the environment takes a native call for each variable, so an unchanged one is passed as it is.
        Pointer unchanged = launch.inheritsEnvironment() && launch.changes().isEmpty() ? SpawnText.environ() : null;
        List<String> variables = unchanged == null ? SpawnText.environment(launch) : List.of();
        List<String> words = launch.words().stream().map(SpawnText::raw).toList();
        try (SpawnActions actions = new SpawnActions();
                Memory changed = SpawnText.vector(variables)) {
            Pointer environment = unchanged == null ? changed : unchanged;
            List<String> files = locate(words.get(0), variables);
            wire(actions);
            if (launch.directory() != null) {
                actions.changeDirectory(launch.directory());
            }
            actions.closeOthers();
            int pid = spawn(files, actions, words, environment);
            OwnedHandle held = kernel.dropsUnreadOutput() ? slave : null;
            theirs.remove(held);
            return new PosixChild(kernel, pid, ours, held, launch.group());
        } catch (IOException | RuntimeException e) {
            Arrays.stream(ours).filter(Objects::nonNull).forEach(OwnedHandle::close);
            throw e;
        } finally {
            theirs.forEach(OwnedHandle::close);
        }
    }

    /** Returns the files that may be the program. A relative directory in PATH would run whatever lies in ours. */
    private List<String> locate(String name, List<String> variables) {
        if (name.contains("/")) {
            return List.of(name);
        }
        String path = variables.stream()
                .filter(entry -> entry.startsWith(PATH))
                .findFirst()
                .map(entry -> entry.substring(PATH.length()))
                .or(() -> SpawnText.variable("PATH"))
                .orElse("/usr/bin:/bin");
        return Arrays.stream(path.split(":", -1))
                .filter(directory -> directory.startsWith("/"))
                .map(directory -> directory + "/" + name)
                .toList();
    }

    private void wire(SpawnActions actions) throws IOException {
        Window window = launch.terminal();
        if (window != null) {
            wireTerminal(actions, window);
            return;
        }
        for (int number = 0; number < ours.length; number++) {
            switch (launch.streams().get(number)) {
                case PIPE -> actions.duplicate(pipe(number), number);
                case INHERIT -> actions.inherit(number);
                case DISCARD -> actions.open(number, NULL_DEVICE);
                case OUTPUT -> actions.duplicate(1, number);
            }
        }
    }

    /** On Linux, the first terminal that the leader of a new session opens becomes its controlling terminal. */
    private void wireTerminal(SpawnActions actions, Window window) throws IOException {
        DescriptorOpeners openers = new DescriptorOpeners();
        OwnedHandle master = openers.ptyMaster();
        ours[0] = master;
        Path slavePath = openers.ptySlavePath(master);
        // macOS forgets a size that is set while the slave side is not open.
        slave = new OpenRequest().open(slavePath);
        theirs.add(slave);
        PosixProcesses.setSize(master, window);
        actions.open(0, slavePath);
        actions.duplicate(0, 1);
        actions.duplicate(0, 2);
    }

    /** Returns the child's end of a new pipe. */
    private int pipe(int number) throws IOException {
        int[] fds = new int[2];
        Errno.orThrow(Descriptors.pipe(fds), "a pipe for " + program);
        int theirEnd = number == 0 ? 0 : 1;
        ours[number] = new PosixHandle(fds[1 - theirEnd], OwnedHandle.Type.PIPE, false);
        int fd = forChild(fds[theirEnd]);
        if (fd >= SpawnActions.FIRST_PRIVATE) {
            return fd;
        }
        // This process has closed a standard stream, and another action would overwrite that number.
        int moved = Variadic.fcntl(fd, Abi.constant("F_DUPFD_CLOEXEC"), SpawnActions.FIRST_PRIVATE);
        return forChild(Errno.orThrow(moved, "a pipe for " + program));
    }

    private int forChild(int fd) {
        theirs.add(new PosixHandle(fd, OwnedHandle.Type.PIPE, false));
        return fd;
    }

    private int spawn(List<String> files, SpawnActions actions, List<String> words, Pointer environment)
            throws IOException {
        try (Memory arguments = SpawnText.vector(words);
                Memory attributes = new Memory(Abi.constant("sizeof(posix_spawnattr_t)"))) {
            check(Spawning.posix_spawnattr_init(attributes));
            try {
                describe(attributes);
                return spawnFirst(files, actions, attributes, arguments, environment);
            } finally {
                Spawning.posix_spawnattr_destroy(attributes);
            }
        }
    }

    /** As a shell does, this passes over a file that may not be run, and reports it only if there is no other. */
    private int spawnFirst(
            List<String> files, SpawnActions actions, Memory attributes, Memory arguments, Pointer environment)
            throws IOException {
        int denied = Abi.constant("EACCES");
        int[] pid = new int[1];
        int error = 0;
        for (String file : files) {
            byte[] path = SpawnText.terminated(file);
            if (program.contains("/") || result(Spawning.access(path, Abi.constant("F_OK"))) == 0) {
                error = Spawning.posix_spawn(pid, path, actions.actions, attributes, arguments, environment);
                if (error == 0) {
                    return pid[0];
                } else if (error != denied) {
                    break;
                }
            }
        }
        throw error == 0 ? new NoSuchFileException(program, null, "no directory of PATH has it") : failure(error);
    }

    private void describe(Memory attributes) {
        Abi abi = Abi.current();
        int flags = abi.value("POSIX_SPAWN_SETSIGDEF") | abi.value("POSIX_SPAWN_SETSIGMASK");
        if (launch.terminal() != null && abi.has("POSIX_SPAWN_SETSID")) {
            flags |= abi.value("POSIX_SPAWN_SETSID");
        } else if (launch.group()) {
            flags |= abi.value("POSIX_SPAWN_SETPGROUP");
        }
        if (SpawnActions.CLOSED_BY_FLAG) {
            flags |= abi.value("POSIX_SPAWN_CLOEXEC_DEFAULT");
        }
        check(Spawning.posix_spawnattr_setflags(attributes, (short) flags));
        byte[] signals = new byte[abi.value("sizeof(sigset_t)")];
        check(Spawning.posix_spawnattr_setsigmask(attributes, signals));
        // sigfillset leaves out glibc's own two signals, which the child would then find ignored.
        Arrays.fill(signals, (byte) -1);
        // FreeBSD fails the spawn for a signal whose action cannot be set.
        Spawning.sigdelset(signals, abi.value("SIGKILL"));
        Spawning.sigdelset(signals, abi.value("SIGSTOP"));
        check(Spawning.posix_spawnattr_setsigdefault(attributes, signals));
    }

    private IOException failure(int error) {
        Path directory = launch.directory();
        if (error == Abi.constant("EACCES") && directory != null && !Files.isExecutable(directory)) {
            return new AccessDeniedException(directory.toString(), null, "the child may not enter its directory");
        }
        String cannot = "cannot start " + program;
        return switch (Errno.name(error)) {
            case "ENOENT" ->
                new NoSuchFileException(program, null, "it does not exist, or the interpreter that it names does not");
            case "ENOEXEC" ->
                new FileSystemException(program, null, "it is no program for this system; a script needs a #! line");
            case "EAGAIN" ->
                throw new ReactorException(
                        ErrorCode.LIMIT, cannot + "; the limit on processes is reached", Errno.describe(error));
            case "E2BIG" ->
                throw new ReactorException(
                        ErrorCode.LIMIT,
                        cannot + "; its arguments and environment are too long",
                        Errno.describe(error));
            case "EMFILE", "ENFILE", "ENOMEM" -> throw Errno.refusal(error, "start " + program);
            default -> Errno.describe(error).toException(program);
        };
    }
}
