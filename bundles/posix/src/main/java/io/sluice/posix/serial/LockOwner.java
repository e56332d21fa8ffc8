package io.sluice.posix.serial;

import static io.sluice.posix.sys.NativeAccess.result;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.NativeAccess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells who holds a lock file. Anybody can write to its folder, so the file may be anything. */
final class LockOwner {
    private static final int NOBODY = 0;
    private static final int MAX_BYTES = 64;
    private static final Pattern TEXT = Pattern.compile(" *0*(\\d{1,9})(\\s.*)?", Pattern.DOTALL);

    /** A process's start is known to the second. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);

    static {
        NativeAccess.bind(LockOwner.class);
    }

    private LockOwner() {}

    /** Another serial library in this JVM may hold the port with a file alone. Only Linux shows what is open. */
    static boolean isThisProcess(Path file, Path device) {
        int pid = read(file);
        return pid == ProcessHandle.current().pid() && includes(descriptors(pid), device);
    }

    /** A file that cannot be read, as when descriptors have run out, still counts as this process's. */
    static boolean isTakenOver(Path file) {
        int pid = read(file);
        return pid != NOBODY && pid != ProcessHandle.current().pid();
    }

    /** In a restarted container, the id in a stale file can be that of this process or of one of its threads. */
    static boolean isAnotherProcess(Path file, Path device) {
        int pid = read(file);
        if (pid <= NOBODY || pid == ProcessHandle.current().pid() || Files.exists(Path.of("/proc/self/task/" + pid))) {
            return false;
        }
        int signalled = result(kill(pid, 0));
        return (signalled == 0 || signalled == -Errno.EPERM) && !isZombie(pid) && !isReused(pid, file, device);
    }

    /** A container without an init keeps its dead processes, and they take signals. */
    private static boolean isZombie(int pid) {
        try {
            String status = Files.readString(Path.of("/proc/" + pid + "/status"), ISO_8859_1);
            return status.contains("\nState:\tZ") && status.contains("\nThreads:\t1\n");
        } catch (IOException hidden) {
            return false;
        }
    }

    /** Starting after the file was written is no proof alone: a board without a clock sets the time after it has booted. */
    private static boolean isReused(int pid, Path file, Path device) {
        try {
            Instant written = Files.getLastModifiedTime(file).toInstant();
            boolean younger = ProcessHandle.of(pid)
                    .flatMap(process -> process.info().startInstant())
                    .filter(start -> start.isAfter(written.plus(CLOCK_SLACK)))
                    .isPresent();
            List<Path> open = younger ? descriptors(pid) : List.of();
            // The links of another user's process may be listed in a container, and still not be followed.
            return open.stream().anyMatch(Files::exists) && !includes(open, device);
        } catch (IOException hidden) {
            return false;
        }
    }

    private static List<Path> descriptors(int pid) {
        try {
            return PosixSerialDevices.entries(Path.of("/proc/" + pid + "/fd"));
        } catch (IOException hidden) {
            return List.of();
        }
    }

    private static boolean includes(List<Path> descriptors, Path device) {
        return descriptors.stream().anyMatch(link -> PosixSerialDevices.leadsTo(link, device));
    }

    /** Returns the id in a file, or 0. It is decimal text, or in the oldest format four bytes. */
    static int read(Path file) {
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            return NOBODY;
        }
        try (InputStream input = Files.newInputStream(file, NOFOLLOW_LINKS)) {
            byte[] bytes = input.readNBytes(MAX_BYTES);
            Matcher text = TEXT.matcher(new String(bytes, ISO_8859_1));
            if (text.matches()) {
                return Integer.parseInt(text.group(1));
            }
            return bytes.length == Integer.BYTES
                    ? ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getInt()
                    : NOBODY;
        } catch (IOException unreadable) {
            return NOBODY;
        }
    }

    private static native int kill(int pid, int signal);
}
