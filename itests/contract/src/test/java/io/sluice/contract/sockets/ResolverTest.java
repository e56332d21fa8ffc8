package io.sluice.contract.sockets;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.BlockingPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.PoolStatus;
import io.sluice.contract.support.Loops;
import io.sluice.internal.Providers;
import io.sluice.spi.PoolProvider;
import io.sluice.streams.IoObject;
import io.sluice.streams.SocketSetup;
import io.sluice.streams.TcpListener;
import io.sluice.streams.net.Resolver;
import io.sluice.streams.net.SocketConnector;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Connects by name during an outage. The name server is a fake, which hangs on every name that starts with "down". */
class ResolverTest {
    private static final int CONNECTS = 16;
    private static final int CAPACITY = 32;

    @RegisterExtension
    final Loops loops = new Loops();

    private final CompletableFuture<Void> outage = new CompletableFuture<>();
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private BlockingPool pool;
    private Resolver resolver;
    private int port;

    @BeforeEach
    void start() throws IOException {
        pool = Providers.require(PoolProvider.class, "the pool").shared();
        resolver = new Resolver(this::find, () -> new PoolStatus(pool.status().workers(), CAPACITY, 0, 0, 0, 0));
        port = TcpListener.open(loops.loop(), Loops.anyPort()).localAddress().getPort();
    }

    @AfterEach
    void endOutage() {
        outage.complete(null);
    }

    @Test
    void namesThatHangLeaveWorkersForOtherTasks() {
        List<CompletableFuture<IoObject>> connects = connect(CONNECTS, i -> "down" + i);
        until(() -> asked.size() >= pool.status().workers() / 2, () -> "asked: " + asked);
        Loops.settle(loops.loop());

        assertThat(join(pool.submit(() -> "served"))).isEqualTo("served");

        endOutage();
        connects.forEach(connect -> assertThat(failureOf(connect)).isInstanceOf(UnknownHostException.class));
    }

    @Test
    void oneNameThatHangsHoldsUpNoOther() {
        List<CompletableFuture<IoObject>> connects = connect(CONNECTS, i -> "down");

        assertThat(join(connect("up", BOUND)).isOpen()).isTrue();

        endOutage();
        connects.forEach(connect -> assertThat(failureOf(connect)).isInstanceOf(UnknownHostException.class));
        assertThat(asked).containsExactlyInAnyOrder("down", "up");
    }

    @Test
    void aConnectThatGivesUpLeavesNothingWaiting() {
        int turns = pool.status().workers() / 2;
        connect(turns, i -> "down" + i);
        until(() -> asked.size() == turns, () -> "asked: " + asked);
        for (int i = 0; i < CAPACITY; i++) {
            assertEndsWith(ErrorCode.TIMEOUT, connect("late" + i, Duration.ofMillis(1)));
        }

        endOutage();

        assertThat(join(connect("up", BOUND)).isOpen()).isTrue();
        assertThat(asked).hasSize(turns + 1);
    }

    @Test
    void aSharedLookUpOutlivesTheConnectThatBeganIt() {
        CompletableFuture<IoObject> second = loops.loop().call(() -> {
            CompletableFuture<IoObject> first = connect("up", BOUND);
            CompletableFuture<IoObject> sharing = connect("up", BOUND);
            first.cancel(false);
            return sharing;
        });

        assertThat(join(second).isOpen()).isTrue();
    }

    @Test
    void pastThePoolsCapacityAConnectIsRefused() {
        connect(CAPACITY, i -> "down");

        assertEndsWith(ErrorCode.LIMIT, connect("down", BOUND));
    }

    private InetAddress[] find(String host) throws UnknownHostException {
        asked.add(host);
        if (host.startsWith("down")) {
            outage.join();
            throw new UnknownHostException(host);
        }
        return new InetAddress[] {InetAddress.getLoopbackAddress()};
    }

    private List<CompletableFuture<IoObject>> connect(int count, IntFunction<String> hosts) {
        return IntStream.range(0, count)
                .mapToObj(i -> connect(hosts.apply(i), BOUND))
                .toList();
    }

    private CompletableFuture<IoObject> connect(String host, Duration timeout) {
        InetSocketAddress name = InetSocketAddress.createUnresolved(host, port);
        return new SocketConnector(loops.loop(), name, SocketSetup.NONE, timeout, resolver)
                .start(connection -> connection, false);
    }
}
