package io.sluice.contract.files;

import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.join;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.support.Loops;
import io.sluice.contract.support.OnDisk;
import io.sluice.streams.StreamFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** How the two sides of a file share its position. */
class FileTurnsTest {
    /** Static, so that it is deleted only after the loops have closed the files. */
    @TempDir(factory = OnDisk.class)
    static Path folder;

    @RegisterExtension
    final Loops loops = new Loops();

    @Test
    void aReadNeverSplitsAWriteThatWasGathered() throws IOException {
        Path path = Files.writeString(folder.resolve("turns"), ".".repeat(300_000));
        String longerThanAStep = "c".repeat(200_000);
        StreamFile file = StreamFile.open(loops.loop(), path, READ, WRITE);

        join(loops.loop().call(() -> {
            // The first read holds the position while the writes queue up. The second waits behind their first step.
            return CompletableFuture.allOf(
                    file.readSome(ByteBuffer.allocate(1)),
                    file.writeAll(bytes("b")),
                    file.writeAll(bytes(longerThanAStep)),
                    file.readSome(ByteBuffer.allocate(1)));
        }));
        file.close();

        assertThat(Files.readString(path).indexOf(longerThanAStep)).isEqualTo(2);
    }
}
