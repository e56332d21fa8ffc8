package io.sluice.api;

import io.sluice.internal.Arguments;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A refusal. The message starts with the code and names the cause. */
public final class ReactorException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String reason;
    private final boolean retryable;
    private final @Nullable OsError osError;

    /** Creates a refusal that the operating system had no part in. */
    public ReactorException(ErrorCode code, String reason) {
        this(code, reason, null);
    }

    /** Creates a refusal; the operating system's error, if there is one, is added to the reason. */
    public ReactorException(ErrorCode code, String reason, @Nullable OsError osError) {
        this(code, osError == null ? reason : reason + ": " + osError, osError, code == ErrorCode.UNAVAILABLE, true);
    }

    private ReactorException(
            ErrorCode code, String reason, @Nullable OsError osError, boolean retryable, boolean traced) {
        super(Arguments.present(code, "code") + ": " + Arguments.present(reason, "reason"), null, traced, traced);
        this.code = code;
        this.reason = reason;
        this.osError = osError;
        this.retryable = retryable;
    }

    /** Creates the retryable {@code reactor.cancelled} that reports an interrupted thread. */
    public static ReactorException interrupted(String reason) {
        return new ReactorException(ErrorCode.CANCELLED, reason, null, true, true);
    }

    /** Creates an immutable exception without a stack trace, which any number of results may share. */
    public static ReactorException shared(ErrorCode code, String reason) {
        return new ReactorException(code, reason, null, code == ErrorCode.UNAVAILABLE, false);
    }

    /** Returns the stable code. */
    public ErrorCode code() {
        return code;
    }

    /** Returns the message without the code. */
    public String reason() {
        return reason;
    }

    /** Tells whether the same call may succeed later: only for {@code reactor.unavailable} and for an interrupt. */
    public boolean retryable() {
        return retryable;
    }

    /** Returns the operating system's error behind the refusal. */
    public Optional<OsError> osError() {
        return Optional.ofNullable(osError);
    }
}
