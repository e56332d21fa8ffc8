package io.sluice.bench.rows;

import static io.sluice.bench.harness.Metric.CPU;

import io.sluice.bench.harness.Contestant;
import io.sluice.bench.harness.Plan;
import io.sluice.bench.harness.Row;
import io.sluice.bench.harness.Subject;
import io.sluice.bench.types.Bursts;
import io.sluice.bench.types.ChannelBursts;
import io.sluice.bench.types.ChannelScan;
import io.sluice.bench.types.DatagramTrips;
import io.sluice.bench.types.FileReads;
import io.sluice.bench.types.NettyTrips;
import io.sluice.bench.types.SelectorTrips;
import io.sluice.bench.types.SslSocketTrips;
import io.sluice.bench.types.StreamTrips;
import io.sluice.bench.work.BlockingReads;
import io.sluice.bench.work.ChannelReads;
import java.util.List;

/** Unix sockets, UDP, TLS and files, each beside its JDK counterpart. The echo rows time TCP. */
final class TypeRows {
    private static final int SHORT = 64;
    private static final int PAIRS = 32;

    private interface OnBackend {
        Subject open(String backend) throws Exception;
    }

    private TypeRows() {}

    static List<Row> all(Plan plan) {
        int blocks = plan.count(16_384);
        int secured = plan.quick() ? 1 : PAIRS;
        return List.of(
                row(
                        "type-unix",
                        "A round trip of 64 B on each of 32 Unix sockets, both ends counted",
                        1,
                        Double.NaN,
                        backend -> StreamTrips.unix(backend, PAIRS, SHORT),
                        Contestant.of("SocketChannel", () -> SelectorTrips.unix(PAIRS, SHORT))),
                row(
                        "type-udp",
                        "A round trip of 64 B between each of 32 pairs of UDP sockets, both ends counted",
                        1,
                        Double.NaN,
                        backend -> new DatagramTrips(backend, PAIRS, SHORT),
                        Contestant.of("DatagramChannel", () -> SelectorTrips.udp(PAIRS, SHORT))),
                row(
                        "udp-bursts",
                        "32 datagrams of 64 B in a row, sent and received; Sluice uses batches",
                        0.35,
                        0.35,
                        Bursts::udp,
                        Contestant.of("DatagramChannel", ChannelBursts::udp)),
                smallWrites(),
                tls("type-tls", "64 B", secured, SHORT, 0.7, Double.NaN),
                tls("type-tls-bulk", "32 KiB", secured, 32 << 10, 1, 1),
                row(
                        "type-positional-file",
                        "A direct read of 4 KiB from a PositionalFile, 32 at a time",
                        Double.NaN,
                        Double.NaN,
                        backend -> FileReads.direct(backend, blocks),
                        Contestant.of("AsynchronousFileChannel", () -> ChannelReads.direct(blocks))),
                cachedReads(blocks),
                row(
                                "type-stream-file",
                                "The next 64 KiB of a cached StreamFile",
                                1,
                                1,
                                backend -> FileReads.sequential(backend, blocks),
                                Contestant.of("AsynchronousFileChannel", () -> new ChannelScan.Asynchronous(blocks)))
                        .with(Contestant.of("FileChannel", () -> new ChannelScan.Blocking(blocks))));
    }

    private static Row smallWrites() {
        Contestant netty = Contestant.of("Netty, one flush", NettyTrips::bursts);
        return row(
                        "small-writes",
                        "32 TCP writes of 64 B in a row, and the reads for them",
                        0.2,
                        0.2,
                        Bursts::tcp,
                        Contestant.of("SocketChannel", ChannelBursts::tcp))
                .with(netty)
                .target(CPU, onEpoll(Bursts::tcp), netty, 1);
    }

    private static Row tls(String name, String size, int connections, int bytes, double jdkLimit, double nettyLimit) {
        OnBackend sluice = backend -> StreamTrips.tls(backend, connections, bytes);
        Contestant netty = Contestant.of("Netty with the same SSLEngine", () -> NettyTrips.jdkTls(connections, bytes));
        Contestant boring = Contestant.of("Netty with BoringSSL", () -> NettyTrips.boringSsl(connections, bytes));
        return row(
                        name,
                        "A round trip of " + size + " on each of 32 TLS 1.3 connections, both ends counted",
                        jdkLimit,
                        jdkLimit,
                        sluice,
                        Contestant.of("SSLSocket", () -> new SslSocketTrips(connections, bytes)))
                .with(netty, boring)
                .target(CPU, onEpoll(sluice), netty, nettyLimit)
                .compare(CPU, onEpoll(sluice), boring)
                .slowToWarmUp();
    }

    private static Row cachedReads(int blocks) {
        Contestant jdk = Contestant.of("AsynchronousFileChannel", () -> ChannelReads.cached(blocks));
        Contestant floor = Contestant.of("FileChannel, blocking", () -> new BlockingReads(blocks));
        return row(
                        "cached-reads",
                        "A read of 4 KiB at a random place of a cached PositionalFile, one at a time",
                        1,
                        1,
                        backend -> FileReads.cached(backend, blocks),
                        jdk)
                .with(floor)
                .compare(CPU, floor, jdk);
    }

    private static Contestant onEpoll(OnBackend sluice) {
        return Contestant.of("Sluice epoll", () -> sluice.open("epoll"));
    }

    private static Row row(
            String name, String title, double epollLimit, double ringLimit, OnBackend sluice, Contestant jdk) {
        Contestant epoll = onEpoll(sluice);
        Contestant ring = Contestant.of("Sluice io_uring", () -> sluice.open("io_uring"));
        return new Row(name, title)
                .with(epoll, ring, jdk)
                .target(CPU, epoll, jdk, epollLimit)
                .target(CPU, ring, jdk, ringLimit);
    }
}
