package io.sluice.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.IoBuffer;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoCallback;
import io.sluice.streams.IoObject;
import io.sluice.streams.PositionalFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManyFileCallsTest {
    private static final int CALLS = 600_000;
    private static final long PATIENCE_SECONDS = 30;

    /** If each call that ends looked at all the others, the close would take over a minute. */
    @Test
    void aCloseUnderVeryManyCallsEnds(@TempDir Path folder) throws Exception {
        try (EventLoop loop = EventLoop.open(CALLS / 2).start()) {
            PositionalFile file =
                    PositionalFile.open(loop, Files.createFile(folder.resolve("file")), StandardOpenOption.WRITE);
            CountDownLatch first = new CountDownLatch(CALLS);
            CountDownLatch second = new CountDownLatch(CALLS);
            loop.execute(() -> writeNothing(file, first));
            assertThat(first.await(PATIENCE_SECONDS, TimeUnit.SECONDS)).isTrue();

            // These take the first ones' places from the other end.
            loop.execute(() -> {
                writeNothing(file, second);
                file.close();
            });

            assertThat(second.await(PATIENCE_SECONDS, TimeUnit.SECONDS)).isTrue();
        }
    }

    @Test
    void pastTheLimitACallIsRefusedAtOnce(@TempDir Path folder) throws Exception {
        try (EventLoop loop = EventLoop.open(8).start()) {
            PositionalFile file =
                    PositionalFile.open(loop, Files.createFile(folder.resolve("file")), StandardOpenOption.WRITE);

            assertThatThrownBy(() -> loop.call(() -> {
                        writeNothing(file, new CountDownLatch(CALLS));
                        return true;
                    }))
                    .hasMessageContaining("reactor.limit: 16384 calls are pending");
        }
    }

    private static void writeNothing(PositionalFile file, CountDownLatch ended) {
        IoBuffer empty = IoBuffer.allocate(1);
        IoCallback count = (bytes, failure) -> ended.countDown();
        for (int i = 0; i < CALLS; i++) {
            file.writeAllAt(0, empty, IoObject.FOREVER, count);
        }
    }
}
