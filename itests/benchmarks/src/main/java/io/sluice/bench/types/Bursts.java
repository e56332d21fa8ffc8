package io.sluice.bench.types;

import static io.sluice.streams.IoObject.FOREVER;

import io.sluice.api.IoBuffer;
import io.sluice.bench.harness.Subject.Server;
import io.sluice.streams.DatagramBatch;
import io.sluice.streams.IoCallback;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.UdpSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Short messages in a row, from one socket to another on the same loop. */
public final class Bursts extends LoopWork {
    /** The messages in a burst. */
    public static final int COUNT = 32;

    static final int BYTES = 64;

    private final Message message = new Message(BYTES);

    private Bursts(String backend) {
        super(backend);
    }

    /** Sends a batch of datagrams, and receives them in batches. */
    public static Bursts udp(String backend) throws IOException {
        Bursts bursts = new Bursts(backend);
        bursts.starts.add(bursts.new Batches());
        return bursts;
    }

    /** Makes one write for each message without waiting, and reads them all. */
    public static Bursts tcp(String backend) throws IOException {
        Bursts bursts = new Bursts(backend);
        try (TcpListener listener = TcpListener.open(bursts.loop, Server.anyPort())) {
            CompletableFuture<TcpStream> client = TcpStream.connect(bursts.loop, listener.localAddress());
            bursts.starts.add(bursts.new Writes(bursts.await(client), bursts.await(listener.accept())));
        }
        return bursts;
    }

    private final class Batches implements Runnable, IoCallback {
        private final UdpSocket sender = UdpSocket.open(loop, Server.anyPort());
        private final UdpSocket receiver = UdpSocket.open(loop, Server.anyPort());
        private final InetSocketAddress to = receiver.localAddress();
        private final DatagramBatch output = DatagramBatch.allocate(COUNT, 2048);
        private final DatagramBatch input = DatagramBatch.allocate(COUNT, 2048);
        private final IoCallback sent = (count, failure) -> {
            check(failure);
            receiver.receive(input.clear(), FOREVER, this);
        };

        Batches() throws IOException {}

        @Override
        public void run() {
            for (int i = 0; i < COUNT; i++) {
                output.add(to).put(message.bytes());
            }
            sender.send(output, FOREVER, sent);
        }

        @Override
        public void done(long count, @Nullable Throwable failure) {
            check(failure);
            if (input.size() < COUNT) {
                receiver.receive(input, FOREVER, this);
                return;
            }
            for (int i = 0; i < COUNT; i++) {
                message.check(input.data(i).readable());
            }
            repeat(this);
        }
    }

    private final class Writes implements Runnable, IoCallback {
        private final IoBuffer[] output = new IoBuffer[COUNT];
        private final IoBuffer input = IoBuffer.allocate(COUNT * BYTES);
        private final TcpStream writer;
        private final TcpStream reader;
        private final IoCallback written = this::written;
        private int unwritten;

        Writes(TcpStream writer, TcpStream reader) {
            this.writer = writer;
            this.reader = reader;
            Arrays.setAll(output, i -> IoBuffer.allocate(BYTES));
        }

        @Override
        public void run() {
            unwritten = COUNT;
            for (IoBuffer buffer : output) {
                writer.writeAll(buffer.put(message.bytes()), written);
            }
        }

        @Override
        public void done(long bytes, @Nullable Throwable failure) {
            check(failure);
            message.checkEach(input.readable());
            repeat(this);
        }

        private void written(long bytes, @Nullable Throwable failure) {
            check(failure);
            if (--unwritten == 0) {
                reader.readFully(input.clear(), FOREVER, this);
            }
        }
    }
}
