package io.sluice.relay;

import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static io.sluice.relay.Clients.awaitOpen;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.config.Refusals;
import io.sluice.contract.support.AdjustableReactors;
import io.sluice.contract.support.Loops;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An error that nobody expects costs a relay the connections that it strikes, and nothing else. */
@Tag("linux") // Other systems show a reset in other ways, and the relay's part is the same.
class RelayFailureTest {
    private static final Entrance ANY_PORT = Entrance.parse("tcp:127.0.0.1:0");
    private static final Limits ONE_CLIENT = new Limits(1, Duration.ZERO, Duration.ofSeconds(1));

    @RegisterExtension
    final Loops loops = new Loops();

    private final AtomicBoolean broken = new AtomicBoolean();
    private AdjustableReactors reactors;
    private EventLoopGroup group;

    @BeforeEach
    void start() {
        reactors = new AdjustableReactors(64, 1);
        group = loops.keep(reactors.newGroup());
    }

    @Test
    void anErrorInASessionResetsItAndFreesItsPlace() throws IOException {
        Relay relay = loops.keep(new Relay("test", group));
        Target faulty = session -> session.after(Duration.ofMillis(1), () -> {
            failIfBroken();
            new Target.Echo().open(session);
        });
        relay.configure(new RelaySettings(ANY_PORT, faulty, ONE_CLIENT));
        broken.set(true);

        Clients.assertReset(Clients.connect(loops, relay));

        awaitService(relay);
        assertThat(loops.takeErrors()).singleElement().asString().contains("broken");
    }

    @Test
    void anErrorInAnAcceptClosesThatClientAndTheNextIsServed() throws IOException {
        Relay relay = loops.keep(new Relay("test", group));
        relay.configure(new RelaySettings(ANY_PORT, new Target.Echo(), ONE_CLIENT));
        reactors.whenRead(() -> {
            if (Thread.currentThread().getName().startsWith("sluice-loop")) {
                failIfBroken();
            }
        });
        broken.set(true);

        assertThat(Clients.connect(loops, relay).getInputStream().read()).isEqualTo(-1);

        awaitService(relay);
        assertThat(loops.takeErrors()).singleElement().asString().contains("broken");
    }

    @Test
    void anErrorInAnAttemptToListenDoesNotEndTheAttempts() throws IOException {
        ServerSocket holder = loops.keep(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        AtomicBoolean observerBroken = new AtomicBoolean();
        Binder binder = binder(() -> {
            if (observerBroken.getAndSet(false)) {
                throw new InternalError("broken observer");
            }
        });
        binder.bind(Clients.settings("tcp:127.0.0.1:" + holder.getLocalPort(), "echo"));
        reactors.whenRead(() -> {
            if (Thread.currentThread().getName().startsWith("sluice-relay") && broken.get()) {
                observerBroken.set(true);
                failIfBroken();
            }
        });
        broken.set(true);
        until(() -> !broken.get(), () -> "there is no second attempt");

        holder.close();

        awaitService(binder.relay);
        until(() -> !Refusals.standing().containsKey("test"), () -> "the refusal stands");
        assertThat(loops.takeErrors()).hasSize(2).allMatch(line -> line.contains("will keep trying"));
    }

    @Test
    void settingsThatAreRefusedLeaveTheAttemptsForTheLastGoodOnes() throws IOException {
        ServerSocket holder = loops.keep(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        Binder binder = binder(() -> {});
        binder.update(Map.of("listen", "tcp:127.0.0.1:" + holder.getLocalPort(), "target", "echo"));
        binder.update(Map.of("listen", "tcp:127.0.0.1:0", "target", "ecko"));

        holder.close();

        awaitService(binder.relay);
        assertThat(binder.isStarting()).isFalse();
        assertThat(Refusals.standing().get("test")).contains("ecko");
        assertThat(loops.takeErrors()).hasSize(2);
    }

    @Test
    @Tag("once")
    void aMoveThatKeepsFailingSeldomInterruptsTheOldListener() throws IOException {
        ServerSocket holder = loops.keep(new ServerSocket(0, 1, InetAddress.getByName("127.0.0.2")));
        Relay relay = loops.keep(new Relay("test", group));
        relay.configure(Clients.settings("tcp:127.0.0.1:" + holder.getLocalPort(), "echo"));
        Entrance everywhere = Entrance.parse("tcp:0.0.0.0:" + holder.getLocalPort());
        AtomicInteger withoutListener = new AtomicInteger();
        Entrance watched = (Entrance) Proxy.newProxyInstance(
                Entrance.class.getClassLoader(), new Class<?>[] {Entrance.class}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("listen")) {
                        return method.invoke(everywhere, arguments);
                    }
                    withoutListener.addAndGet(relay.address().isEmpty() ? 1 : 0);
                    return everywhere.listen((EventLoop) arguments[0]);
                });

        for (int attempt = 0; attempt < 96; attempt++) {
            assertThatThrownBy(() -> relay.configure(new RelaySettings(watched, new Target.Echo(), ONE_CLIENT)))
                    .isInstanceOf(BindException.class);
        }

        assertThat(withoutListener).as("attempts 1, 2, 4, 8, 16, 32, 64 and 96").hasValue(8);
        awaitService(relay);
    }

    @Test
    void settingsWhoseLookUpEndsLateDoNotReplaceNewerOnes() {
        CompletableFuture<Thread> asking = new CompletableFuture<>();
        CompletableFuture<Entrance> answer = new CompletableFuture<>();
        Entrance named = (Entrance) Proxy.newProxyInstance(
                Entrance.class.getClassLoader(), new Class<?>[] {Entrance.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("needsLookUp")) {
                        return true;
                    }
                    asking.complete(Thread.currentThread());
                    return join(answer);
                });
        Binder binder = binder(() -> {});
        binder.bind(new RelaySettings(named, Target.parse("exec:older"), ONE_CLIENT));
        Thread lookUp = join(asking);

        binder.bind(new RelaySettings(ANY_PORT, new Target.Echo(), ONE_CLIENT));
        awaitService(binder.relay);
        answer.complete(ANY_PORT);

        until(() -> !lookUp.isAlive(), () -> "the look-up's thread is still there");
        assertThat(binder.relay.target()).hasToString("echo");
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo", "exec:cat"})
    void aRelayWhoseLoopHasFailedListensAgainOnceThereIsANewOne(String target) throws IOException {
        Binder binder = binder(() -> {});
        Relay relay = binder.relay;
        binder.bind(new RelaySettings(ANY_PORT, Target.parse(target), ONE_CLIENT));
        Socket lost = Clients.connect(loops, relay);
        lost.getOutputStream().write(7);
        assertThat(lost.getInputStream().read()).isEqualTo(7);
        reactors.refuse(true);

        fail(group.next());

        Clients.assertReset(lost);
        until(() -> relay.address().isEmpty(), () -> "it still shows " + relay.address());
        awaitOpen(0, relay);
        reactors.refuse(false);
        awaitService(relay);
        assertThat(loops.takeErrors()).singleElement().asString().contains("has failed");
    }

    private Binder binder(Runnable attempted) {
        Binder binder = new Binder("test", new Relays(group), attempted);
        loops.keep(binder.relay);
        loops.keep(binder::cancel);
        loops.keep(() -> Refusals.clear("test"));
        return binder;
    }

    /** A loop fails if it has no memory even to report what a callback threw. */
    private static void fail(EventLoop loop) {
        Thread thread = loop.call(Thread::currentThread);
        thread.setUncaughtExceptionHandler((failed, cause) -> {});
        loop.execute(() -> {
            throw new RejectedExecutionException() {
                private static final long serialVersionUID = 1;

                @Override
                public synchronized Throwable getCause() {
                    throw new OutOfMemoryError("staged by the test");
                }
            };
        });
        until(() -> !thread.isAlive(), () -> "the loop still runs");
    }

    private void failIfBroken() {
        if (broken.getAndSet(false)) {
            throw new InternalError("broken");
        }
    }

    private void awaitService(Relay relay) {
        until(() -> echoes(relay), () -> "no client is served: " + relay.counts());
    }

    private boolean echoes(Relay relay) {
        try (Socket client = Clients.connect(loops, relay)) {
            client.getOutputStream().write(7);
            return client.getInputStream().read() == 7;
        } catch (IOException | NoSuchElementException notYet) {
            return false;
        }
    }
}
