package io.sluice.bench.rows;

import static io.sluice.bench.harness.Metric.CPU;
import static io.sluice.bench.harness.Metric.PER_CONNECTION;

import io.sluice.bench.echo.CallbackEcho;
import io.sluice.bench.harness.Contestant;
import io.sluice.bench.harness.Load;
import io.sluice.bench.harness.Metric;
import io.sluice.bench.harness.Plan;
import io.sluice.bench.harness.Row;
import io.sluice.bench.load.EchoLoad;
import io.sluice.bench.load.IdleLoad;
import io.sluice.streams.IoObject;
import io.sluice.streams.TcpStream;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The callback form beside Netty at other message sizes and numbers of connections. */
final class WidthRows {
    private WidthRows() {}

    static List<Row> all(Plan plan) {
        int many = plan.count(8000);
        Load.Opener crowd = EchoLoad.steady(many, 64);
        String crowdWork = "TCP echo of 64 B on one of 8,000 connections";
        Row idle = new Row("idle-memory", "Heap and direct memory for one of 3,000 connections that have fallen silent")
                .drivenBy(contestant ->
                        new IdleLoad(contestant, plan.count(3000), plan.quick() ? 0 : TimeUnit.SECONDS.toNanos(1)))
                .inRounds(1);
        return List.of(
                both("size-1", "TCP echo of 1 B on one of 64 connections", EchoLoad.steady(64, 1)),
                both("size-16k", "TCP echo of 16 KiB on one of 64 connections", EchoLoad.steady(64, 16 << 10)),
                bulk(),
                // Two rows, so that the client needs fewer than 20,000 descriptors.
                epoll(new Row("crowd-epoll", crowdWork).drivenBy(crowd), CPU, 1),
                ioUring(new Row("crowd-io_uring", crowdWork).drivenBy(crowd), CPU, 0.95),
                both("churn", "Accept, one echo of 64 B and close, 16 at a time", EchoLoad.churning(16, 64)),
                ioUring(epoll(idle, PER_CONNECTION, 0.5), PER_CONNECTION, 0.5));
    }

    /** The plain callbacks read 16 KiB at a time, while all others take larger buffers for bulk. */
    private static Row bulk() {
        Row row = both("size-1m", "TCP echo of 1 MiB on one of 4 connections", EchoLoad.steady(4, 1 << 20));
        for (String backend : List.of("epoll", "io_uring")) {
            Contestant netty = backend.equals("epoll") ? Servers.NETTY_EPOLL : Servers.NETTY_IO_URING;
            Contestant adaptive = Servers.onLoop("reads that adapt", backend, CallbackEcho::adaptive);
            Contestant copy = Servers.onLoop("transferTo", backend, () -> WidthRows::transfer);
            row.with(adaptive, copy).target(CPU, adaptive, netty, 1).compare(CPU, copy, netty);
        }
        return row;
    }

    private static void transfer(TcpStream stream) {
        stream.transferTo(stream, IoObject.FOREVER, (bytes, failure) -> stream.close());
    }

    private static Row both(String name, String title, Load.Opener load) {
        return ioUring(epoll(new Row(name, title).drivenBy(load), CPU, Double.NaN), CPU, Double.NaN);
    }

    private static Row epoll(Row row, Metric metric, double limit) {
        return row.with(Servers.CALLBACKS_EPOLL, Servers.NETTY_EPOLL)
                .target(metric, Servers.CALLBACKS_EPOLL, Servers.NETTY_EPOLL, limit);
    }

    private static Row ioUring(Row row, Metric metric, double limit) {
        return row.with(Servers.CALLBACKS_IO_URING, Servers.NETTY_IO_URING)
                .target(metric, Servers.CALLBACKS_IO_URING, Servers.NETTY_IO_URING, limit);
    }
}
