package io.sluice.contract.streams;

import static io.sluice.contract.support.Patience.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;

/** What the tests that run on every {@link StreamType} start with. */
abstract class OnWires {
    /** The timeout of a call that is meant to time out. */
    static final Duration SOON = Duration.ofMillis(2);

    @RegisterExtension
    final Loops loops = new Loops();

    final Wire wire(StreamType type) throws IOException {
        return Wire.open(type, loops);
    }

    /** Opens a wire whose source makes reads wait until it is {@link Wire#feed fed}. */
    final Wire silent(StreamType type) throws IOException {
        Wire wire = Wire.openForReading(type, loops);
        wire.suspend();
        return wire;
    }

    static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }

    /** Asserts that calls ended in the order given. Threads that return from a view have no order among them. */
    static void assertEndedInOrder(List<Call> calls) {
        assertThat(calls.stream()
                        .filter(call -> call.form() != Form.VIEW)
                        .map(Call::rank)
                        .toList())
                .as("the order of results")
                .isSorted();
    }

    static void awaitAvailable(InputStream input, int count) {
        until(() -> assertDoesNotThrow(input::available) == count, () -> "available() never gave " + count);
    }

    /** Runs bodies that mostly wait, each on a thread of its own, and reports every one that fails. */
    static void sideBySide(Map<String, Executable> bodies) {
        List<Executable> results = new ArrayList<>();
        bodies.forEach((name, body) -> {
            Future<Throwable> running = Patience.start(() -> catchThrowable(body::execute));
            results.add(() -> {
                Throwable failure = running.get();
                if (failure != null) {
                    throw new AssertionError(name + ": " + failure.getMessage(), failure);
                }
            });
        });
        assertAll(results);
    }

    /** Lets time pass, for a test that is about time. */
    static void pause(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    static Duration since(long startNanos) {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
