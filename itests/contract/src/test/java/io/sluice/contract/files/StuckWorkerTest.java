package io.sluice.contract.files;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.join;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.GatedPool;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.streams.IoFuture;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.StreamFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Calls on a file whose worker does not come back, as on a dead network share. */
class StuckWorkerTest {
    private static final Duration SOON = Duration.ofMillis(2);

    /** Static, so that it is deleted only after the loops have closed the files. */
    @TempDir
    static Path folder;

    @RegisterExtension
    final Loops loops = new Loops();

    private final GatedPool pool = new GatedPool(loops);
    private Path path;

    @BeforeEach
    void shutTheGate() throws IOException {
        path = Files.writeString(Files.createTempFile(folder, "stuck", ""), "kept");
        pool.shut();
    }

    @Test
    void aCallBehindACancelledReadTimesOut() throws IOException {
        StreamFile file = StreamFile.open(pool.fileLoop(), path, READ, WRITE);
        IoFuture<Integer> first = file.readSome(ByteBuffer.allocate(4));
        pool.awaitWorker();
        first.cancel(false);

        assertEndsWith(ErrorCode.TIMEOUT, file.readSome(ByteBuffer.allocate(1), SOON));
        assertEndsWith(ErrorCode.TIMEOUT, file.writeAll(bytes("x"), SOON));

        pool.open();
        assertThat(Endings.read(file, 4)).isEqualTo("kept");
    }

    @Test
    void aCloseFreesAThreadThatWritesThroughAViewAndLeavesItsBufferAlone() throws IOException {
        PositionalFile file = PositionalFile.open(pool.fileLoop(), path, WRITE);
        ByteBuffer source = bytes("late");
        Future<Throwable> writer =
                Patience.start(() -> catchThrowable(() -> file.channel().write(source)));
        pool.awaitWorker();

        CompletableFuture<Void> closed = file.closeAsync();

        assertThat(join(writer)).isInstanceOf(AsynchronousCloseException.class);
        pool.open();
        assertEndsWith(ErrorCode.CANCELLED, closed);
        assertThat(source.position()).isZero();
    }

    @Test
    void aWriteAfterTheCloseHidesNoFailureFromIt() throws IOException {
        PositionalFile file = PositionalFile.open(pool.fileLoop(), path, WRITE);
        IoFuture<Integer> stuck = file.writeAllAt(0, bytes("slow"));
        pool.awaitWorker();
        assertThat(Endings.failureOf(file.writeAllAt(-1, bytes("nowhere")))).isNotNull();
        CompletableFuture<Void> closed = file.closeAsync();

        assertThat(Endings.failureOf(file.writeAllAt(4, bytes("late")))).isInstanceOf(ClosedChannelException.class);

        pool.open();
        assertThat(join(stuck)).isEqualTo(4);
        assertThat(Endings.failureOf(closed)).hasMessageContaining("-1");
    }
}
