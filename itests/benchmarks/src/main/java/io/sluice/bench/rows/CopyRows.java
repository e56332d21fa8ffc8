package io.sluice.bench.rows;

import static io.sluice.bench.harness.Metric.CPU;

import io.sluice.bench.files.ChannelDownloads;
import io.sluice.bench.files.FileCopies;
import io.sluice.bench.files.StreamDownloads;
import io.sluice.bench.harness.Contestant;
import io.sluice.bench.harness.Plan;
import io.sluice.bench.harness.Row;
import io.sluice.bench.load.DownloadLoad;
import io.sluice.streams.TransferOptions;
import java.util.List;

/** {@code transferTo} from a cached file. */
final class CopyRows {
    private static final List<String> BACKENDS = List.of("epoll", "io_uring");

    private CopyRows() {}

    static List<Row> all(Plan plan) {
        int blocks = plan.count(4096);
        return List.of(toSocket(blocks), toFile(blocks));
    }

    private static Row toSocket(int blocks) {
        Contestant loop = Contestant.of("JDK reads and writes", () -> new ChannelDownloads(blocks, false));
        Contestant transfer = Contestant.of("FileChannel.transferTo", () -> new ChannelDownloads(blocks, true));
        Row row = new Row("file-to-socket", "Open a cached file of 16 MiB, send it over TCP and close it")
                .drivenBy(DownloadLoad.of(blocks));
        for (String backend : BACKENDS) {
            Contestant copying =
                    Servers.onLoop("transferTo", backend, () -> new StreamDownloads(blocks, TransferOptions.DEFAULT));
            Contestant sharing = Servers.onLoop(
                    "zero copy", backend, () -> new StreamDownloads(blocks, TransferOptions.DEFAULT.withZeroCopy()));
            row.with(copying, sharing).target(CPU, copying, loop, 1).target(CPU, sharing, transfer, 1.05);
        }
        return row.with(loop, transfer);
    }

    private static Row toFile(int blocks) {
        Contestant jdk = Contestant.of("FileChannel.transferTo", () -> new FileCopies.Blocking(blocks));
        Row row = new Row("file-to-file", "Open two cached files of 16 MiB, copy one over the other and close them");
        for (String backend : BACKENDS) {
            Contestant sluice = Contestant.of("Sluice " + backend, () -> new FileCopies.OnLoop(backend, blocks));
            row.with(sluice).target(CPU, sluice, jdk, 1.05);
        }
        return row.with(jdk);
    }
}
