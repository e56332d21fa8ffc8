package io.sluice.bench.load;

import io.sluice.bench.harness.Load;
import io.sluice.bench.harness.Window;
import io.sluice.bench.work.BlockFile;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Map;

/** Asks for a {@link BlockFile} with one byte, again and again on one connection, and checks each block's position. */
public final class DownloadLoad implements Load {
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
    private final SocketChannel channel;
    private final long fileBytes;

    private DownloadLoad(InetSocketAddress server, int blocks) throws IOException {
        channel = SocketChannel.open(server);
        fileBytes = (long) blocks * BlockFile.BLOCK_BYTES;
    }

    public static Load.Opener of(int blocks) {
        return contestant -> new DownloadLoad(contestant.start(""), blocks);
    }

    @Override
    public Window run(long nanos) throws IOException {
        long start = System.nanoTime();
        long files = 0;
        do {
            channel.write(buffer.clear().limit(1));
            for (long position = 0; position < fileBytes; position += buffer.limit()) {
                fill(buffer.clear().limit((int) Math.min(buffer.capacity(), fileBytes - position)));
                BlockFile.checkAll(position, buffer.flip());
            }
            files++;
        } while (System.nanoTime() - start < nanos);
        return new Window(files, System.nanoTime() - start, Map.of());
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void fill(ByteBuffer room) throws IOException {
        while (room.hasRemaining()) {
            if (channel.read(room) < 0) {
                throw new EOFException("the server closed the connection");
            }
        }
    }
}
