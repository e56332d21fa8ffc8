package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.FAILED;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Reactors;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.streams.IoObject;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.SocketStream;
import io.sluice.streams.StreamFile;
import io.sluice.streams.TcpStream;
import io.sluice.streams.UdpSocket;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A stream knows its addresses for good, and whatever speaks of it names its peer or path. */
class IdentityTest extends OnWires {
    /** Anonymous pipes and socket pairs have no peer or path to name. */
    static Stream<StreamType> named() {
        Set<StreamType> anonymous = Set.of(StreamType.PIPE, StreamType.DESCRIPTOR, StreamType.TLS_OVER_PIPES);
        return Cases.types().filter(type -> !anonymous.contains(type));
    }

    static Stream<Arguments> namedWithPeer() {
        return Cases.cross(named().filter(StreamType::hasPeer), Cases::forms);
    }

    static Stream<StreamType> sockets() {
        return PendingOpenTest.sockets();
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void aStreamDescribesItselfBeforeAndAfterItsClose(StreamType type) throws IOException {
        Wire wire = wire(type);
        assertDescribed(wire.sink, wire.name);
        assertDescribed(wire.source, "");

        var unused = wire.source.closeAsync();
        join(wire.sink.closeAsync().exceptionally(undelivered -> null));

        assertDescribed(wire.sink, wire.name);
    }

    @ParameterizedTest
    @MethodSource("named")
    void theReactorListsAStreamUnderItsName(StreamType type) throws IOException {
        Wire wire = Wire.open(type, loops, loops.loop(), loops.loop());

        assertThat(registeredNames()).anyMatch(name -> name.contains(wire.name));
    }

    @ParameterizedTest
    @MethodSource("namedWithPeer")
    void anErrorNamesThePeer(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        Call write = form.write(wire.sink, wire.overflow());

        wire.dropPeer();

        assertThat(write.assertEnds(FAILED).failure()).hasMessageContaining(wire.name);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "forms")
    void anErrorNamesTheFile(Form form, @TempDir Path folder) throws IOException {
        Path path = Files.createFile(folder.resolve("read-only"));
        StreamFile file = StreamFile.open(loops.loop(), path);
        PositionalFile positional = PositionalFile.open(loops.loop(), path);

        assertThat(form.write(file, "x").assertEnds(FAILED).failure()).hasMessageContaining(path.toString());
        assertThat(failureOf(positional.writeAllAt(0, bytes("x")))).hasMessageContaining(path.toString());
        assertDescribed(positional, path.toString());
    }

    @ParameterizedTest
    @MethodSource("sockets")
    void addressesOutlastThePeerAndItsAddressOutlastsTheClose(StreamType type) throws IOException {
        Wire wire = wire(type);
        SocketStream near = (SocketStream) wire.sink;
        SocketStream far = (SocketStream) wire.source;
        SocketAddress local = far.remoteAddress();
        SocketAddress remote = far.localAddress();
        assertThat(near.isConnected()).isTrue();

        wire.dropPeer();
        Form.FUTURE.write(near, wire.overflow()).assertEnds(FAILED);

        assertThat(List.of(near.localAddress(), near.remoteAddress())).containsExactly(local, remote);
        if (type.showsACut()) {
            assertThat(near.isConnected()).isFalse();
        }
        join(near.closeAsync().exceptionally(undelivered -> null));
        assertThat(near.remoteAddress()).isEqualTo(remote);
        assertThat(near.isConnected()).isFalse();
    }

    @Test
    void aPeerThatNobodyAskedForBeforeTheCloseIsKnownAfterIt() throws IOException {
        Pair<TcpStream> tcp = loops.tcp();
        List<SocketAddress> ends = List.of(tcp.near().localAddress(), tcp.far().localAddress());

        join(tcp.near().closeAsync());
        join(tcp.far().closeAsync());

        assertThat(List.of(tcp.far().remoteAddress(), tcp.near().remoteAddress()))
                .isEqualTo(ends);
    }

    @ParameterizedTest
    @MethodSource("io.sluice.contract.streams.Server#types")
    void aListenerAndAFailedConnectNameTheAddress(StreamType type, @TempDir Path folder) throws IOException {
        Server server = Server.open(type, loops.loop(), folder);
        assertDescribed(server.listener, server.name);
        assertThat(registeredNames()).anyMatch(name -> name.contains(server.name));

        join(server.listener.closeAsync());

        assertThat(failureOf(server.connect())).hasMessageContaining(server.name);
    }

    @Test
    void aDatagramSocketNamesItsAddress() throws IOException {
        UdpSocket socket = UdpSocket.open(loops.loop(), Loops.anyPort());
        String port = ":" + socket.localAddress().getPort();

        assertDescribed(socket, port);
        assertThat(registeredNames()).anyMatch(name -> name.contains(port));
    }

    private static void assertDescribed(IoObject object, String name) {
        assertThat(object.toString()).contains(name).doesNotContain("@" + Integer.toHexString(object.hashCode()));
    }

    private static List<String> registeredNames() {
        return Reactors.shared().reactors().stream()
                .flatMap(reactor -> Reactors.shared().registrations(reactor.id()).stream())
                .flatMap(registration -> registration.name().stream())
                .toList();
    }
}
