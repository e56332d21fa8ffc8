package io.sluice.bench.rows;

import static io.sluice.bench.harness.Metric.CPU;
import static io.sluice.bench.harness.Metric.USER;

import io.sluice.bench.echo.BlockingEcho;
import io.sluice.bench.echo.CallbackEcho;
import io.sluice.bench.echo.ConnectionThreads;
import io.sluice.bench.echo.FutureEcho;
import io.sluice.bench.echo.SocketEcho;
import io.sluice.bench.echo.WakerEcho;
import io.sluice.bench.harness.Contestant;
import io.sluice.bench.harness.Jvm;
import io.sluice.bench.harness.Load;
import io.sluice.bench.harness.Plan;
import io.sluice.bench.harness.Row;
import io.sluice.bench.load.EchoLoad;
import io.sluice.bench.load.SleepingLoad;
import java.util.List;

/** TCP echo of small messages, through each of Sluice's interfaces. */
final class EchoRows {
    private static final Load.Opener LOAD = EchoLoad.steady(64, 64);
    private static final String WORK = "TCP echo of a 64 B message on one of 64 connections, ";

    private EchoRows() {}

    static List<Row> all(Plan plan) {
        return List.of(
                epoll(),
                ioUring(),
                sleeping(),
                forms(),
                blocking(),
                virtual("virtual-one", "on one connection", 1),
                virtual("virtual-many", "on one of 700 connections", plan.count(700)));
    }

    private static Row epoll() {
        return new Row("echo-epoll", WORK + "on epoll")
                .drivenBy(LOAD)
                .inRounds(31)
                .with(Servers.REACTOR_EPOLL, Servers.CALLBACKS_EPOLL, Servers.NIO, Servers.NETTY_EPOLL)
                .target(CPU, Servers.REACTOR_EPOLL, Servers.NETTY_EPOLL, 1)
                .target(CPU, Servers.CALLBACKS_EPOLL, Servers.NETTY_EPOLL, 1)
                .compare(CPU, Servers.REACTOR_EPOLL, Servers.NIO)
                .allocationFree(Servers.REACTOR_EPOLL, Servers.CALLBACKS_EPOLL);
    }

    private static Row ioUring() {
        return new Row("echo-io_uring", WORK + "on io_uring")
                .drivenBy(LOAD)
                .inRounds(31)
                .with(Servers.REACTOR_IO_URING, Servers.CALLBACKS_IO_URING, Servers.NETTY_IO_URING)
                .target(CPU, Servers.REACTOR_IO_URING, Servers.NETTY_IO_URING, 0.95)
                .target(CPU, Servers.CALLBACKS_IO_URING, Servers.NETTY_IO_URING, 0.95)
                .target(USER, Servers.REACTOR_IO_URING, Servers.NETTY_IO_URING, 0.5)
                .target(USER, Servers.CALLBACKS_IO_URING, Servers.NETTY_IO_URING, 0.5)
                .allocationFree(Servers.REACTOR_IO_URING, Servers.CALLBACKS_IO_URING);
    }

    private static Row sleeping() {
        return new Row("echo-sleeping", WORK + "for a client that sleeps between replies")
                .drivenBy(SleepingLoad.of(64, 64))
                .inRounds(31)
                .with(Servers.CALLBACKS_EPOLL, Servers.NETTY_EPOLL, Servers.CALLBACKS_IO_URING, Servers.NETTY_IO_URING)
                .target(CPU, Servers.CALLBACKS_EPOLL, Servers.NETTY_EPOLL, 1)
                .target(CPU, Servers.CALLBACKS_IO_URING, Servers.NETTY_IO_URING, 0.95);
    }

    private static Row forms() {
        Contestant wakers = Servers.onLoop("wakers", "epoll", WakerEcho::new);
        Contestant futures = Servers.onLoop("futures", "epoll", FutureEcho::new);
        Contestant onPoll = Servers.onLoop("callbacks", "poll", CallbackEcho::new);
        return new Row("echo-forms", WORK + "in the other forms that do not block")
                .drivenBy(LOAD)
                .with(Servers.CALLBACKS_EPOLL, wakers, futures, onPoll)
                .compare(CPU, wakers, Servers.CALLBACKS_EPOLL)
                .target(CPU, futures, Servers.CALLBACKS_EPOLL, 1.05)
                .compare(CPU, onPoll, Servers.CALLBACKS_EPOLL)
                .allocationFree(wakers, onPoll);
    }

    private static Row blocking() {
        Contestant views = Servers.onLoop("blocking", "epoll", () -> new BlockingEcho(ConnectionThreads.platform()));
        Contestant sockets = Contestant.of("JDK sockets", () -> new SocketEcho(ConnectionThreads.platform()));
        return onVirtualThreads(
                new Row("echo-blocking", WORK + "with a thread for each; the virtual ones run on JDK 25")
                        .drivenBy(LOAD)
                        .with(views, sockets)
                        .target(CPU, views, sockets, 1.2));
    }

    private static Row virtual(String name, String where, int connections) {
        return onVirtualThreads(new Row(name, "TCP echo of 64 B " + where + ", on JDK 25 and for a client that sleeps")
                .drivenBy(SleepingLoad.of(connections, 64)));
    }

    private static Row onVirtualThreads(Row row) {
        Contestant onEpoll = virtualViews("epoll");
        Contestant onRing = virtualViews("io_uring");
        Contestant sockets = Contestant.of(
                        "JDK sockets on virtual threads", () -> new SocketEcho(ConnectionThreads.virtual()))
                .on(Jvm.JDK_25);
        return row.with(onEpoll, onRing, sockets)
                .target(CPU, onEpoll, sockets, 1)
                .target(CPU, onRing, sockets, 0.7);
    }

    private static Contestant virtualViews(String backend) {
        return Servers.onLoop("on virtual threads", backend, () -> new BlockingEcho(ConnectionThreads.virtual()))
                .on(Jvm.JDK_25);
    }
}
