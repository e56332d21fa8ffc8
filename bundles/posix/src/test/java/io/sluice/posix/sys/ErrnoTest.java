package io.sluice.posix.sys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.OsError;
import io.sluice.api.ReactorException;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ErrnoTest {

    @Property(tries = 300, seed = "1")
    void everyNumberIsDescribedAndNoRefusalIsRetryable(@ForAll @IntRange(min = 1, max = 300) int code) {
        OsError error = Errno.describe(code);
        ReactorException refusal = Errno.refusal(code, "do it");

        assertThat(error.code()).isEqualTo(code);
        assertThat(error.message()).isNotBlank();
        assertThat(Abi.current().values().getOrDefault(error.name(), (long) code))
                .isEqualTo(code);
        assertThat(refusal.retryable()).isFalse();
        assertThat(refusal.osError()).contains(error);
        assertThat(refusal).hasMessageContaining("cannot do it").hasMessageContaining(error.name());
    }

    @Example
    void aFailureBecomesTheExceptionThatTheJdkUses() {
        Map.of(
                        "ENOENT", NoSuchFileException.class,
                        "EEXIST", FileAlreadyExistsException.class,
                        "EACCES", AccessDeniedException.class,
                        "EADDRINUSE", BindException.class,
                        "ECONNREFUSED", ConnectException.class,
                        "EHOSTUNREACH", NoRouteToHostException.class,
                        "ECONNRESET", SocketException.class,
                        "ENOSPC", IOException.class)
                .forEach((name, type) -> assertThatThrownBy(() -> Errno.orThrow(-Abi.constant(name), "the subject"))
                        .isExactlyInstanceOf(type)
                        .hasMessageContainingAll("the subject", name));
    }

    @Example
    void runningOutOfDescriptorsIsALimitWithARemedy() {
        assertThat(Errno.describe(Abi.constant("EMFILE")).kind()).isEqualTo(OsError.Kind.EXHAUSTED);
        assertThatThrownBy(() -> Errno.orThrow(-Abi.constant("EMFILE"), "a pipe"))
                .hasMessageStartingWith("reactor.limit: cannot open a pipe; close handles or raise the limit");
    }

    @Example
    void aRefusalTellsAMistakeFromAQuotaFromAPolicy() {
        assertThat(Errno.refusal(Errno.EBADF, "do it").code()).isEqualTo(ErrorCode.INVALID);
        assertThat(Errno.refusal(Abi.constant("ENOSPC"), "do it").code()).isEqualTo(ErrorCode.LIMIT);
        assertThat(Errno.refusal(Abi.constant("ENOSYS"), "do it").code()).isEqualTo(ErrorCode.UNSUPPORTED_PLATFORM);
    }
}
