package io.sluice.contract.reactor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.Handles;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Fixture;
import io.sluice.contract.support.Patience;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * What every test of the backend contract starts with. The suite runs unchanged on each backend, so a test gets its
 * handles from {@link Handles}, lets any operation end in a later poll, and lets a cancel lose its race. A test that
 * needs one family of systems carries the tag {@code posix}, {@code linux} or {@code windows}.
 */
abstract class Contract {
    static final int CAPACITY = 16;

    @RegisterExtension
    final Fixture fixture = new Fixture();

    final Handles handles = BackendUnderTest.handles();
    Reactor reactor;
    private Reactor farSide;

    /** A stream with one end in the tested reactor. */
    record Wire(Registration near, Peer far) {}

    @BeforeEach
    final void openReactors() {
        reactor = fixture.reactor(CAPACITY);
        farSide = fixture.reactor(256);
    }

    final Registration register(OwnedHandle handle) {
        return reactor.register(fixture.keep(handle), Interest.NONE);
    }

    final Peer peer(OwnedHandle handle) {
        return new Peer(farSide, fixture.keep(handle));
    }

    /** Opens a stream that the tested reactor can read. */
    final Wire inbound(Link link) throws IOException {
        HandlePair pair = link.open(fixture);
        return new Wire(register(pair.first()), peer(pair.second()));
    }

    /** Opens a stream that the tested reactor can write. */
    final Wire outbound(Link link) throws IOException {
        HandlePair pair = link.open(fixture);
        return new Wire(register(pair.second()), peer(pair.first()));
    }

    /** Opens a stream that works both ways, and whose readiness every backend can report. */
    final Wire sockets() throws IOException {
        return inbound(Link.SOCKETS);
    }

    final Event succeeded(long operation) {
        return Events.succeeded(reactor, operation);
    }

    final Event failed(long operation, ErrorCode code) {
        return Events.failed(reactor, operation, code);
    }

    /** Returns the event of an operation that must fail in the operating system. */
    final Event failedInSystem(long operation) {
        Event event = Events.ended(reactor, operation).get(0);
        assertThat(event.failure()).isInstanceOf(IOException.class);
        assertThat(event.osError()).isNotNull();
        return event;
    }

    final void silence() {
        Events.silence(reactor);
    }

    /** Checks for silence, and that the reactor slept through it. */
    final void sleeps() {
        long before = reactor.counters().nativeWaits();
        silence();
        assertThat(reactor.counters().nativeWaits() - before)
                .as("native waits while idle")
                .isLessThan(10);
    }

    /** Starts a read and returns once it waits in the backend. */
    final long parkedRead(Registration registration, IoBuffer buffer) {
        long read = reactor.read(registration, buffer, null);
        assertThat(reactor.pollNow(reactor.newBatch(1)))
                .as("events of an idle stream")
                .isZero();
        return read;
    }

    /** Reads once, and returns what came. */
    final String readText(Registration registration) {
        return text(
                succeeded(reactor.read(registration, fixture.buffer(256), null)).buffer());
    }

    /** Reads until the stream ends. */
    final byte[] readToEnd(Registration registration) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        IoBuffer buffer = fixture.buffer(16_384);
        while (succeeded(reactor.read(registration, buffer, null)).result() != Event.END_OF_STREAM) {
            all.writeBytes(buffer.drain());
        }
        return all.toByteArray();
    }

    /** A write that waits for room, after earlier ones moved {@code written} bytes. */
    record Stalled(long write, IoBuffer buffer, int written) {}

    /** Writes zeros until the stream takes no more. */
    final Stalled stall(Registration registration) {
        IoBuffer buffer = fixture.buffer(32_768);
        for (int written = 0; ; ) {
            long write = reactor.write(registration, buffer.clear().produce(buffer.capacity()), null);
            List<Event> events = Events.within(reactor, Duration.ofMillis(30));
            if (events.isEmpty()) {
                return new Stalled(write, buffer, written);
            }
            written += (int) Events.succeeded(events.get(0)).result();
        }
    }

    /** Runs {@code action} on another thread once the tested reactor has gone to its backend to wait. */
    final Future<?> duringTheNextWait(Runnable action) {
        long before = reactor.counters().nativeWaits();
        return Patience.start(() -> {
            Patience.until(() -> reactor.counters().nativeWaits() > before, () -> "the reactor never waited");
            LockSupport.parkNanos(2_000_000);
            action.run();
            return null;
        });
    }

    static ReactorException refused(ErrorCode code, ThrowingCallable call) {
        Throwable thrown = catchThrowable(call);
        assertThat(thrown).isInstanceOf(ReactorException.class).hasMessageStartingWith(code + ": ");
        return (ReactorException) thrown;
    }

    static String text(IoBuffer buffer) {
        return new String(buffer.drain(), UTF_8);
    }

    static byte[] noise(int count) {
        byte[] bytes = new byte[count];
        new Random(count).nextBytes(bytes);
        return bytes;
    }

    static long inMillis(long millis) {
        return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    }

    static InetSocketAddress anyLoopbackPort() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }

    /** On Windows a send is a plain call that does not block. */
    final Event.Source sourceOfWrites(Registration target) {
        boolean plain = OS.WINDOWS.isCurrentOs() && target.handle().type().isSocket();
        return plain
                ? Event.Source.READINESS
                : Event.Source.valueOf(reactor.capabilities().model().name());
    }
}
