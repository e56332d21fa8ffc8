package io.sluice.contract.loop;

import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.ReactorException;
import io.sluice.contract.support.Allocations;
import io.sluice.contract.support.Loops;
import io.sluice.loop.EventLoop;
import io.sluice.loop.Waker;
import io.sluice.streams.TcpStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Wakers on a loopback connection, which every backend can watch, on a loop that the test drives. */
class WakerTest {
    @RegisterExtension
    final Loops loops = new Loops();

    private final List<String> woken = new ArrayList<>();
    private EventLoop loop;
    private TcpStream peer;
    private long descriptor;

    @BeforeEach
    void connect() throws IOException {
        Loops.Pair<TcpStream> tcp = loops.tcp();
        peer = tcp.far();
        descriptor = loops.keep(tcp.near().release()).value();
        loop = loops.driven(2);
    }

    @Test
    void aReadyDescriptorWakesAtOnceAndOnceForEachRegistration() {
        send();
        for (int round = 0; round < 2; round++) {
            loop.register(descriptor, Interest.READ, waker("read"));
            assertWakes("read");
        }
        assertThat(loop.reactor().counters().registrations()).isZero();
    }

    @Test
    void directionsAreIndependent() {
        loop.register(descriptor, Interest.READ, waker("read"));
        loop.register(descriptor, Interest.WRITE, waker("write"));
        assertWakes("write");

        send();
        assertWakes("read");
    }

    @Test
    void aSecondWakerReplacesAndWakesTheFirst() {
        loop.register(descriptor, Interest.READ, waker("first"));
        loop.register(descriptor, Interest.READ, waker("second"));
        assertWakes("first");

        send();
        assertWakes("second");
    }

    @Test
    void cancelDropsOneDirectionAndLetsItBeRegisteredAgain() {
        loop.register(descriptor, Interest.READ, waker("cancelled"));
        loop.register(descriptor, Interest.WRITE, waker("write"));
        loop.cancel(descriptor, Interest.READ);
        send();
        assertWakes("write");

        loop.register(descriptor, Interest.READ, waker("read"));
        assertWakes("read");
    }

    @Test
    void deregisterFailsTheWakersAndLeavesTheDescriptorOpen() {
        loop.register(descriptor, Interest.READ, waker("read"));
        loop.deregister(descriptor);
        assertWakes("read reactor.cancelled");

        send();
        loop.register(descriptor, Interest.READ, waker("again"));
        assertWakes("again");
    }

    @Test
    void aFailedArmWakesItsWaiter() {
        loop.register(-1, Interest.READ, waker("negative"));
        loop.register(1 << 29, Interest.READ, () -> woken.add("plain"));

        assertWakes("negative reactor.invalid", "plain");
        assertRefused(ErrorCode.INVALID, () -> loop.register(descriptor, Interest.NONE, waker("none")));
    }

    @Test
    void aThrowingWakerIsReportedAndHarmsNoOther() {
        send();
        loop.register(descriptor, Interest.READ, () -> {
            woken.add("read");
            throw new IllegalStateException("from a waker");
        });
        loop.register(descriptor, Interest.WRITE, waker("write"));

        assertWakes("read", "write");
        assertThat(loops.takeErrors()).singleElement().asString().contains("from a waker");
    }

    @Test
    void stopWakesTheWaiters() {
        loop.register(descriptor, Interest.READ, waker("read"));

        loop.stop();

        assertThat(woken).containsExactly("read reactor.cancelled");
    }

    @Test
    void anotherThreadCanRegisterAndDeregister() {
        loop.start();
        CompletableFuture<Boolean> onLoop = new CompletableFuture<>();
        loop.register(descriptor, Interest.READ, () -> onLoop.complete(loop.inLoop()));
        send();

        assertThat(join(onLoop)).isTrue();
        loop.deregister(descriptor);
        Loops.assertIdle(loop);
    }

    @Test
    void aWakerThatRegistersAgainAllocatesNothing() {
        loop.start();
        AtomicLong wakes = new AtomicLong();
        loop.register(descriptor, Interest.WRITE, new Waker() {
            @Override
            public void wake() {
                wakes.incrementAndGet();
                loop.register(descriptor, Interest.WRITE, this);
            }
        });
        Allocations.assertNone(loop, wakes::get);
    }

    private void send() {
        join(peer.writeAll(bytes("x")));
    }

    private void assertWakes(String... expected) {
        until(
                () -> loop.pollOnce(Duration.ofMillis(10)) == 0 && woken.size() >= expected.length,
                () -> "woken: " + woken);
        assertThat(woken).containsExactlyInAnyOrder(expected);
        woken.clear();
    }

    private Waker waker(String name) {
        return new Waker() {
            @Override
            public void wake() {
                woken.add(name);
            }

            @Override
            public void failed(ReactorException cause) {
                woken.add(name + " " + cause.code());
            }
        };
    }
}
