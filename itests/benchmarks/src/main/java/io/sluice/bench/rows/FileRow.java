package io.sluice.bench.rows;

import static io.sluice.bench.harness.Metric.CPU;

import io.sluice.bench.harness.Contestant;
import io.sluice.bench.harness.Plan;
import io.sluice.bench.harness.Row;
import io.sluice.bench.work.ChannelReads;
import io.sluice.bench.work.ReactorReads;

/** Reading a file past the page cache. */
final class FileRow {
    private FileRow() {}

    static Row of(Plan plan) {
        int blocks = plan.count(16_384);
        Contestant ring = Contestant.of("Sluice io_uring", () -> new ReactorReads("io_uring", blocks));
        Contestant pool = Contestant.of("Sluice epoll and pool", () -> new ReactorReads("epoll", blocks));
        Contestant jdk = Contestant.of("AsynchronousFileChannel", () -> ChannelReads.direct(blocks));
        return new Row("direct-reads", "A direct read of 4 KiB at a random place in 64 MiB, 32 at a time")
                .with(ring, pool, jdk)
                .target(CPU, ring, jdk, 0.5)
                .compare(CPU, pool, jdk);
    }
}
