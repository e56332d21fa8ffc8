package io.sluice.bench.rows;

import static io.sluice.bench.harness.Metric.CPU;
import static io.sluice.bench.harness.Metric.P50;

import io.sluice.bench.echo.NettyTransport;
import io.sluice.bench.harness.Contestant;
import io.sluice.bench.harness.Plan;
import io.sluice.bench.harness.Row;
import io.sluice.bench.work.Lateness;
import io.sluice.bench.work.Scheduler;
import io.sluice.bench.work.TimerBurst;
import io.sluice.bench.work.TimerChurn;
import java.util.List;

/** What timers cost, and how late they are. */
final class TimerRows {
    private TimerRows() {}

    static List<Row> all(Plan plan) {
        return List.of(churn(plan.count(1_000_000)), burst(), lateness());
    }

    private static Row churn(int pending) {
        Contestant tokens = Contestant.of("Sluice tokens", () -> new TimerChurn.Tokens(pending));
        Contestant fresh = Contestant.of("Sluice wakers", () -> new TimerChurn.Wakers(pending, false));
        Contestant restarted = Contestant.of("Sluice wakers, restarted", () -> new TimerChurn.Wakers(pending, true));
        Contestant agrona = Contestant.of("Agrona", () -> new TimerChurn.Wheel(pending));
        Contestant netty =
                Contestant.of("Netty", () -> new TimerChurn.Futures(pending, Scheduler.netty(NettyTransport.EPOLL)));
        Contestant jdk = Contestant.of("JDK executor", () -> new TimerChurn.Futures(pending, Scheduler.jdk()));
        Contestant arrayRow = Contestant.of("Floor, one array row", () -> new TimerChurn.ArrayRow(pending));
        Contestant newObject = Contestant.of("Floor, one new object", () -> new TimerChurn.NewObject(pending));
        return new Row("timers-pending", "Cancel a random one of a million timers, and schedule another")
                .with(tokens, fresh, restarted, agrona, netty, jdk, arrayRow, newObject)
                .target(CPU, tokens, agrona, 0.5)
                .target(CPU, fresh, netty, 0.2)
                .target(CPU, restarted, netty, 0.2)
                .compare(CPU, arrayRow, agrona)
                .compare(CPU, newObject, netty)
                .allocationFree(tokens, restarted);
    }

    private static Row burst() {
        Contestant tokens = Contestant.of("Sluice tokens", () -> new TimerBurst.Tokens("epoll"));
        Contestant wakers = Contestant.of("Sluice wakers", TimerBurst.Wakers::new);
        Contestant agrona = Contestant.of("Agrona", TimerBurst.Wheel::new);
        Contestant netty = Contestant.of("Netty", () -> new TimerBurst.Futures(Scheduler.netty(NettyTransport.EPOLL)));
        return new Row("timers-firing", "Schedule and fire one of 10,000 timers that fall within 100 µs")
                .with(tokens, wakers, agrona, netty)
                .target(CPU, tokens, netty, 0.25)
                .compare(CPU, wakers, netty)
                .compare(CPU, tokens, agrona)
                .allocationFree(tokens);
    }

    private static Row lateness() {
        Contestant netty = late("Netty epoll", NettyTransport.EPOLL);
        Contestant nettyRing = late("Netty io_uring", NettyTransport.IO_URING);
        Row row = new Row("timers-lateness", "A timer of 200 µs; the percentiles are of its lateness");
        for (String backend : List.of("epoll", "io_uring", "poll")) {
            Contestant sluice = Contestant.of("Sluice " + backend, () -> new Lateness.OnLoop(backend));
            row.with(sluice)
                    .allocationFree(sluice)
                    .target(P50, sluice, netty, backend.equals("poll") ? Double.NaN : 0.5);
            if (backend.equals("io_uring")) {
                row.compare(P50, sluice, nettyRing);
            }
        }
        return row.with(netty, nettyRing, Contestant.of("NIO selector", Lateness.OnSelector::new));
    }

    private static Contestant late(String name, NettyTransport transport) {
        return Contestant.of(name, () -> new Lateness.OnExecutor(Scheduler.netty(transport)));
    }
}
