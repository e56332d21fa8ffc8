package io.sluice.bench.rows;

import static io.sluice.bench.harness.Metric.CPU;
import static io.sluice.bench.harness.Metric.WALL;

import io.sluice.bench.echo.SerialCommEcho;
import io.sluice.bench.echo.TerminalEcho;
import io.sluice.bench.harness.Contestant;
import io.sluice.bench.harness.Jvm;
import io.sluice.bench.harness.Plan;
import io.sluice.bench.harness.Row;
import io.sluice.bench.load.TerminalLoad;
import io.sluice.bench.work.ChildBatches;
import io.sluice.bench.work.PipeMessages;
import java.util.List;

/** Serial ports, child processes and pipes. */
final class DeviceRows {
    private DeviceRows() {}

    static List<Row> all(Plan plan) {
        return List.of(terminals(), children(plan.quick() ? 10 : 200), pipe());
    }

    private static Row terminals() {
        Contestant epoll = new Contestant("Sluice epoll", Jvm.PLAIN, names -> TerminalEcho.onLoop("epoll", names));
        Contestant ring = new Contestant("Sluice io_uring", Jvm.PLAIN, names -> TerminalEcho.onLoop("io_uring", names));
        Contestant threads = new Contestant("A thread for each port", Jvm.PLAIN, TerminalEcho::onThreads);
        Contestant serialComm = new Contestant("jSerialComm", Jvm.PLAIN, SerialCommEcho::new);
        return new Row("terminals", "A request of 8 bytes and its reply, on each of 64 pseudo-terminals")
                .drivenBy(contestant -> new TerminalLoad(contestant, 64))
                .inRounds(31)
                .with(epoll, ring, threads, serialComm)
                .target(CPU, epoll, threads, 0.5)
                .compare(CPU, ring, threads)
                .compare(CPU, epoll, serialComm);
    }

    private static Row children(int count) {
        Contestant sluice = Contestant.of("Sluice", () -> ChildBatches.sluice(count));
        Contestant jdk = Contestant.of("ProcessBuilder", () -> ChildBatches.processBuilder(count));
        Contestant nu = Contestant.of("NuProcess", () -> ChildBatches.nuProcess(count));
        return new Row("children", "A child that writes 16 KiB and exits, in batches of 200")
                .with(sluice, jdk, nu)
                .target(WALL, sluice, jdk, 0.5)
                .target(WALL, sluice, nu, 1);
    }

    private static Row pipe() {
        Contestant sluice = Contestant.of("Sluice epoll", PipeMessages.OnLoop::new);
        Contestant jdk = Contestant.of("NIO selector", PipeMessages.OnSelector::new);
        return new Row("pipe", "4 KiB into a pipe and out again")
                .with(sluice, jdk)
                .target(CPU, sluice, jdk, 1);
    }
}
