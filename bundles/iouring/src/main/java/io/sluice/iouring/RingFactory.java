package io.sluice.iouring;

import io.sluice.api.ErrorCode;
import io.sluice.api.OsError;
import io.sluice.api.ReactorException;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.Linux;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Opens rings, and names the cause when the kernel refuses.
 *
 * @param release the kernel's version, as {@code uname -r} prints it
 * @param sysctl the file that holds {@code kernel.io_uring_disabled}
 * @param setup the {@code io_uring_setup} call, which returns a descriptor or a negated error
 */
record RingFactory(String release, Path sysctl, ToIntFunction<Parameters> setup) {
    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

    static RingFactory ofThisKernel() {
        return new RingFactory(
                System.getProperty("os.version", ""),
                Path.of("/proc/sys/kernel/io_uring_disabled"),
                RingFactory::callSetup);
    }

    /** Throws if the kernel will not serve a ring. A shortage may pass, so opening a reactor reports that. */
    void probe() {
        if (isTooOld()) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, tooOld());
        }
        try {
            open(1).close();
        } catch (ReactorException e) {
            boolean memlock =
                    e.osError().filter(error -> error.name().equals("ENOMEM")).isPresent();
            if (e.code() != ErrorCode.LIMIT || memlock) {
                throw e;
            }
        }
    }

    /** Opens a ring for a reactor of this capacity. If it throws, nothing is left open. */
    Ring open(int capacity) {
        Parameters parameters = new Parameters(capacity);
        int fd = setup.applyAsInt(parameters);
        if (fd < 0) {
            throw refusal(-fd);
        }
        Ring ring = new Ring(fd, parameters);
        // A filter can allow the one call and forbid the other.
        int entered = ring.tryEnter();
        if (entered < 0) {
            ring.close();
            throw refusal(-entered);
        }
        return ring;
    }

    private ReactorException refusal(int code) {
        OsError error = Errno.describe(code);
        return switch (error.name()) {
            case "ENOSYS" ->
                unsupported(
                        "io_uring is missing: the kernel was built without it, or an emulator or sandbox hides it",
                        error);
            case "EPERM" -> unsupported(whoForbids(), error);
            case "EACCES" ->
                unsupported("a security module such as SELinux or AppArmor denies io_uring; allow it there", error);
            case "EINVAL" -> unsupported(tooOld(), error);
            case "ENOMEM" ->
                new ReactorException(
                        ErrorCode.LIMIT,
                        "the kernel has no locked memory for a ring; raise the memlock limit (ulimit -l)",
                        error);
            default -> Errno.refusal(code, "open an io_uring");
        };
    }

    private String whoForbids() {
        return switch (readSysctl()) {
            case "1" ->
                "the sysctl kernel.io_uring_disabled is 1; set it to 0, or join the group in kernel.io_uring_group";
            case "2" -> "the sysctl kernel.io_uring_disabled is 2; set it to 0";
            default ->
                "a seccomp filter forbids io_uring, as the default one of most containers does; allow io_uring_setup,"
                        + " io_uring_enter and io_uring_register";
        };
    }

    private String readSysctl() {
        try {
            return Files.readAllLines(sysctl).get(0);
        } catch (IOException absent) {
            // Kernels before 6.6 have no such switch.
            return "0";
        }
    }

    private boolean isTooOld() {
        Matcher version = VERSION.matcher(release);
        if (!version.lookingAt()) {
            return false;
        }
        int major = Integer.parseInt(version.group(1));
        return major < 6 || (major == 6 && Integer.parseInt(version.group(2)) < 1);
    }

    private String tooOld() {
        return "the kernel is too old: Sluice needs the io_uring of Linux 6.1 or later, and this is " + release;
    }

    private static ReactorException unsupported(String reason, OsError error) {
        return new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, reason, error);
    }

    private static int callSetup(Parameters parameters) {
        long number = Abi.constant("SYS_io_uring_setup");
        return (int) Linux.call(number, parameters.submissionEntries(), parameters.address(), 0, 0, 0, 0);
    }
}
