package io.sluice.bench.files;

import io.sluice.api.IoBuffer;
import io.sluice.bench.echo.LoopServer;
import io.sluice.bench.harness.Host;
import io.sluice.bench.work.BlockFile;
import io.sluice.streams.StreamFile;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TransferOptions;
import java.io.IOException;

/** Answers each byte with a whole file, through {@code transferTo}. */
public final class StreamDownloads implements LoopServer.Form {
    private final IoBuffer request = IoBuffer.allocate(1);
    private final BlockFile blocks;
    private final TransferOptions options;

    public StreamDownloads(int count, TransferOptions options) throws IOException {
        this.blocks = new BlockFile(count);
        this.options = options;
    }

    @Override
    public void serve(TcpStream client) {
        client.readSome(request.clear(), (bytes, failure) -> {
            if (bytes > 0) {
                send(client);
            } else {
                client.close();
            }
        });
    }

    private void send(TcpStream client) {
        try {
            StreamFile file = StreamFile.open(client.loop(), blocks.path);
            file.transferTo(client, options, (bytes, failure) -> {
                file.close();
                serve(client);
            });
        } catch (IOException e) {
            Host.fail(e);
        }
    }
}
