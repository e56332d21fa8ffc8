package io.sluice.contract.tls;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;

import io.sluice.contract.streams.StreamContract;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Tls;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.TlsStream;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;

/** The older version, on a transport that is two streams and no socket. */
@Tag("posix")
@Tag("tls")
class TlsOverPipesTest extends StreamContract {
    @Override
    protected Link open() throws IOException {
        Loops.Pair<PosixDescriptor> up = loops.pipe();
        Loops.Pair<PosixDescriptor> down = loops.pipe();
        CompletableFuture<TlsStream> server = TlsStream.handshake(up.near(), down.far(), Tls.SERVER.server(), BOUND);
        CompletableFuture<TlsStream> client = TlsStream.handshake(
                down.near(), up.far(), Tls.CLIENT.withVersions("TLSv1.2").client(Tls.HOST, 0), BOUND);
        return new Link(join(server), join(client));
    }
}
