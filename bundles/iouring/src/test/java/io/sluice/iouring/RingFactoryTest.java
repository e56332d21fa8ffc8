package io.sluice.iouring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Linux;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The setup call is a fake throughout. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "the error numbers are those of Linux")
class RingFactoryTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "ENOSYS, 0, io_uring is missing",
        "EPERM,  0, a seccomp filter",
        "EPERM,   , a seccomp filter",
        "EPERM,  1, kernel.io_uring_group",
        "EPERM,  2, kernel.io_uring_disabled is 2",
        "EACCES, 0, SELinux",
        "ENOMEM, 0, memlock",
        "EINVAL, 0, too old"
    })
    void eachRefusalNamesItsCauseAndIsFinal(String error, String sysctl, String cause) throws IOException {
        if (sysctl != null) {
            Files.writeString(folder.resolve("sysctl"), sysctl + "\n");
        }
        ReactorException refusal = catchThrowableOfType(ReactorException.class, failing("6.1.0", error)::probe);
        assertThat(refusal).hasMessageContaining(cause).hasMessageContaining(error);
        assertThat(refusal.retryable()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "4.18.0-553.el8, too old",
        "5.15.0, too old",
        "6.0.19, too old",
        "6.1, missing",
        "6.12.1+deb13, missing",
        "10.0, missing",
        "custom, missing"
    })
    void aKernelBefore61IsRefusedUnasked(String release, String cause) {
        assertThatCode(failing(release, "ENOSYS")::probe).hasMessageContaining(cause);
    }

    @Test
    void aLackOfDescriptorsRefusesTheReactorAndNotTheBackend() {
        RingFactory factory = failing("6.1.0", "EMFILE");
        factory.probe();
        assertThat(catchThrowableOfType(ReactorException.class, () -> factory.open(1))
                        .code())
                .isEqualTo(ErrorCode.LIMIT);
    }

    @Test
    void aLackOfDirectMemoryDoesNotRefuseTheBackendForGood() {
        RingFactory factory = new RingFactory("6.1.0", folder, parameters -> {
            throw new ReactorException(ErrorCode.LIMIT, "direct memory is used up");
        });
        assertThatCode(factory::probe).doesNotThrowAnyException();
    }

    @Test
    void aDescriptorThatCannotBeMappedIsClosed() {
        AtomicInteger fd = new AtomicInteger();
        RingFactory factory = new RingFactory("6.1.0", folder, parameters -> {
            fd.set(Linux.eventfdCreate(0, 0));
            return fd.get();
        });
        assertThatCode(factory::probe).hasMessageContaining("cannot map");
        assertThat(Files.isSymbolicLink(Path.of("/proc/self/fd/" + fd))).isFalse();
    }

    private RingFactory failing(String release, String error) {
        return new RingFactory(release, folder.resolve("sysctl"), parameters -> -Abi.constant(error));
    }
}
