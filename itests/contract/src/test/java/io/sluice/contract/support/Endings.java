package io.sluice.contract.support;

import static io.sluice.contract.support.Patience.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.streams.ReadStream;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Assertions on how calls end, and the text that tests send. */
public final class Endings {
    private Endings() {}

    /** Waits for a future that must fail. */
    public static Throwable failureOf(CompletableFuture<?> call) {
        Throwable failure = join(call.handle((value, thrown) -> thrown));
        assertThat(failure).as("the call's failure").isNotNull();
        return failure instanceof CompletionException ? failure.getCause() : failure;
    }

    public static void assertEndsWith(ErrorCode code, CompletableFuture<?> call) {
        assertCode(code, failureOf(call));
    }

    public static void assertRefused(ErrorCode code, org.assertj.core.api.ThrowableAssert.ThrowingCallable call) {
        assertCode(code, catchThrowable(call));
    }

    /** Asserts that an executor refuses as its interface says, with the code as the cause. */
    public static void assertRejected(ErrorCode code, Executor executor) {
        Throwable refusal = catchThrowable(() -> executor.execute(() -> {}));
        assertThat(refusal).isInstanceOf(RejectedExecutionException.class);
        assertCode(code, refusal.getCause());
    }

    public static void assertCode(ErrorCode code, Throwable failure) {
        assertThat(failure)
                .isInstanceOfSatisfying(
                        ReactorException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(code));
    }

    public static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    /** Returns what has been put into a buffer. */
    public static String text(ByteBuffer filled) {
        return UTF_8.decode(filled.duplicate().flip()).toString();
    }

    /** Reads exactly {@code count} bytes. */
    public static String read(ReadStream stream, int count) {
        ByteBuffer buffer = ByteBuffer.allocate(count);
        join(stream.readFully(buffer));
        return text(buffer);
    }

    public static byte[] noise(long seed, int length) {
        byte[] noise = new byte[length];
        new SplittableRandom(seed).nextBytes(noise);
        return noise;
    }
}
