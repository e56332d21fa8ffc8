package io.sluice.bench.files;

import io.sluice.bench.harness.Host;
import io.sluice.bench.harness.Subject;
import io.sluice.bench.work.BlockFile;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** Answers each byte of one client with a whole file, through the JDK's blocking channels. */
public final class ChannelDownloads implements Subject.Server {
    private final ServerSocketChannel listener = ServerSocketChannel.open().bind(Server.anyPort());
    private final ByteBuffer buffer = BlockFile.alignedBuffer(256 << 10);
    private final BlockFile blocks;
    private final boolean zeroCopy;

    /** With {@code zeroCopy} it uses {@link FileChannel#transferTo}, and otherwise it reads and writes. */
    public ChannelDownloads(int count, boolean zeroCopy) throws IOException {
        this.blocks = new BlockFile(count);
        this.zeroCopy = zeroCopy;
        new Thread(this::serve, "server").start();
    }

    @Override
    public int port() throws IOException {
        return ((InetSocketAddress) listener.getLocalAddress()).getPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serve() {
        try (SocketChannel client = listener.accept()) {
            client.setOption(StandardSocketOptions.TCP_NODELAY, true);
            while (client.read(buffer.clear()) > 0) {
                try (FileChannel file = FileChannel.open(blocks.path)) {
                    send(file, client);
                }
            }
        } catch (IOException e) {
            Host.fail(e);
        }
    }

    private void send(FileChannel file, SocketChannel client) throws IOException {
        if (zeroCopy) {
            long size = file.size();
            for (long sent = 0; sent < size; ) {
                sent += file.transferTo(sent, size - sent, client);
            }
        } else {
            while (file.read(buffer.clear()) > 0) {
                client.write(buffer.flip());
            }
        }
    }
}
