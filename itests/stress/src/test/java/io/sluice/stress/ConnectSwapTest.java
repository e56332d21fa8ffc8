package io.sluice.stress;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationContext;
import io.sluice.api.OperationKind;
import io.sluice.api.Reactor;
import io.sluice.api.Reactors;
import io.sluice.api.Registration;
import io.sluice.core.Engine;
import io.sluice.internal.Providers;
import io.sluice.itests.support.KernelRing;
import io.sluice.spi.Backend;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A connect that the kernel decides while no backend is there, for each pair of backends at once. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "it needs a listener that stays silent when its queue is full")
class ConnectSwapTest {
    private final List<String> names =
            KernelRing.refusal().isEmpty() ? List.of("epoll", "poll", "io_uring") : List.of("epoll", "poll");
    private final List<AutoCloseable> opened = new ArrayList<>();

    private record Caller(Engine engine, Reactor reactor, Registration socket, String successor) {}

    @AfterEach
    void close() {
        opened.forEach(Abuse::close);
    }

    @Test
    void theSuccessorReportsHowTheConnectEndedEvenWithAReadBesideIt() throws Exception {
        List<Caller> accepted = new ArrayList<>();
        List<Caller> refused = new ArrayList<>();
        for (String first : names) {
            for (String successor : names) {
                ServerSocket accepting = silentServer();
                accepted.add(callerInAGap(accepting, first, successor));
                keep(accepting.accept());
                try (ServerSocket refusing = silentServer()) {
                    refused.add(callerInAGap(refusing, first, successor));
                }
            }
        }
        // The kernel tries each connect again after a second.
        for (Caller caller : accepted) {
            assertThat(resume(caller).failure()).as(caller.successor).isNull();
        }
        for (Caller caller : refused) {
            assertThat(resume(caller).failure()).as(caller.successor).isInstanceOf(ConnectException.class);
        }
    }

    private ServerSocket silentServer() throws IOException {
        ServerSocket server = keep(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        // An accepted connection keeps the port from going to another listener once this one has closed.
        keep(new Socket(server.getInetAddress(), server.getLocalPort()));
        keep(server.accept());
        keep(new Socket(server.getInetAddress(), server.getLocalPort()));
        keep(new Socket(server.getInetAddress(), server.getLocalPort()));
        return server;
    }

    private Caller callerInAGap(ServerSocket server, String first, String successor) throws IOException {
        Engine engine = new Engine();
        Backend backend = backend(first);
        engine.install(backend);
        Reactor reactor = keep(engine.scope("a test").withCapacity(4, first, successor));
        Registration socket = reactor.register(
                Reactors.shared().handles().sockets().stream(StandardProtocolFamily.INET), Interest.NONE);
        // The read gets the slot before the connect's, and so is first in the table.
        long placeholder = reactor.await(socket, Interest.READ, null);
        reactor.connect(socket, server.getLocalSocketAddress(), null);
        reactor.cancel(placeholder);
        assertThat(next(reactor).id()).isEqualTo(placeholder);
        reactor.read(socket, IoBuffer.allocate(1), null);
        assertThat(reactor.pollNow(reactor.newBatch(1))).isZero();
        engine.remove(backend);
        return new Caller(engine, reactor, socket, successor);
    }

    /** Waits, without taking the socket's error, until the kernel has decided the connect. */
    private static void awaitDecision(Caller caller) {
        try (Reactor onlooker = Reactor.withCapacity(1)) {
            onlooker.register(onlooker.handles().borrow(caller.socket.handle().value()), Interest.WRITE);
            next(onlooker);
        }
    }

    private static Event resume(Caller caller) {
        awaitDecision(caller);
        caller.engine.install(backend(caller.successor));
        while (true) {
            Event event = next(caller.reactor);
            if (event.kind() == Event.Kind.COMPLETED && event.operation() == OperationKind.CONNECT) {
                return event;
            }
        }
    }

    private static Event next(Reactor reactor) {
        return reactor.poll(OperationContext.withTimeout(Duration.ofSeconds(30)), 1)
                .get(0);
    }

    private static Backend backend(String name) {
        return Providers.load(Backend.class).stream()
                .filter(backend -> backend.capabilities().backend().equals(name))
                .findAny()
                .orElseThrow();
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.add(resource);
        return resource;
    }
}
