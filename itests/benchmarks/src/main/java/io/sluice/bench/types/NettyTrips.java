package io.sluice.bench.types;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.sluice.bench.echo.NettyServer;
import io.sluice.bench.echo.NettyTransport;
import io.sluice.bench.harness.Host;
import io.sluice.bench.harness.Unavailable;
import io.sluice.itests.support.Authority;
import io.sluice.streams.TlsSettings;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;

/** The work of {@link Bursts#tcp} and {@link StreamTrips#tls} on Netty's epoll, with both ends on one loop. */
public final class NettyTrips extends RepeatedWork {
    private final Semaphore ended = new Semaphore(0);
    private final Message message;
    private final NettyServer server;
    private volatile boolean closing;

    private NettyTrips(int bytes, Consumer<Channel> accepted) {
        message = new Message(bytes);
        server = NettyServer.accepting(NettyTransport.EPOLL, accepted);
    }

    /** Makes one write for each message and one flush for all, and reads them at the other end. */
    public static NettyTrips bursts() {
        CompletableFuture<Channel> reader = new CompletableFuture<>();
        NettyTrips trips = new NettyTrips(Bursts.BYTES, reader::complete);
        Channel writer = trips.server.connect(trips.new FailureHandler());
        trips.add(writer, reader.join(), Bursts.COUNT, Unpooled::directBuffer);
        return trips;
    }

    /** Uses the engines that Sluice uses. They work on arrays, so the message is on the heap. */
    public static NettyTrips jdkTls(int connections, int bytes) throws IOException, GeneralSecurityException {
        TlsSettings tls = StreamTrips.tlsSettings();
        return tls(
                connections,
                bytes,
                () -> new SslHandler(tls.client("localhost", 0)),
                () -> new SslHandler(tls.server()),
                Unpooled::buffer);
    }

    /** Uses BoringSSL, which works on direct memory and chooses its own cipher for TLS 1.3. */
    public static NettyTrips boringSsl(int connections, int bytes) throws IOException, GeneralSecurityException {
        if (!OpenSsl.isAvailable()) {
            throw new Unavailable("BoringSSL does not load: " + OpenSsl.unavailabilityCause());
        }
        Authority.Identity identity = new Authority().issue("localhost");
        X509Certificate certificate = (X509Certificate) identity.certificate();
        SslContext client = boringContext(SslContextBuilder.forClient().trustManager(certificate));
        SslContext server = boringContext(SslContextBuilder.forServer(identity.key(), certificate));
        return tls(
                connections,
                bytes,
                () -> client.newHandler(ByteBufAllocator.DEFAULT, "localhost", 0),
                () -> server.newHandler(ByteBufAllocator.DEFAULT),
                Unpooled::directBuffer);
    }

    @Override
    public long run(long untilNanos, Histogram latency) throws InterruptedException {
        server.execute(() -> startAll(untilNanos));
        ended.acquire();
        return finished();
    }

    @Override
    public void close() {
        closing = true;
        server.close();
    }

    private static SslContext boringContext(SslContextBuilder builder) throws IOException {
        return builder.sslProvider(SslProvider.OPENSSL).protocols("TLSv1.3").build();
    }

    private static NettyTrips tls(
            int connections,
            int bytes,
            Supplier<SslHandler> clients,
            Supplier<SslHandler> servers,
            IntFunction<ByteBuf> buffers) {
        NettyTrips trips =
                new NettyTrips(bytes, echo -> echo.pipeline().addLast(servers.get(), new NettyServer.Forward(echo)));
        for (int i = 0; i < connections; i++) {
            SslHandler tls = clients.get();
            Channel client = trips.server.connect(tls);
            tls.handshakeFuture().syncUninterruptibly();
            trips.add(client, client, 1, buffers);
        }
        return trips;
    }

    private void add(Channel writer, Channel reader, int messages, IntFunction<ByteBuf> buffers) {
        ByteBuf[] output = new ByteBuf[messages];
        Arrays.setAll(output, i -> buffers.apply(message.bytes().length).writeBytes(message.bytes()));
        Trip trip = new Trip(writer, output);
        reader.pipeline().addLast(trip, new FailureHandler());
        starts.add(trip);
    }

    /** Sends the same buffers each time, and checks what arrives where Netty put it. */
    private final class Trip extends ChannelInboundHandlerAdapter implements Runnable {
        private final Channel writer;
        private final ByteBuf[] output;
        private int received;

        Trip(Channel writer, ByteBuf[] output) {
            this.writer = writer;
            this.output = output;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // A void promise reports a failure to the pipeline.
        public void run() {
            received = 0;
            for (ByteBuf buffer : output) {
                writer.write(buffer.readerIndex(0).retain(), writer.voidPromise());
            }
            writer.flush();
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object read) {
            ByteBuf part = (ByteBuf) read;
            message.checkPart(received, part.internalNioBuffer(part.readerIndex(), part.readableBytes()));
            received += part.readableBytes();
            part.release();
            if (received == output.length * message.bytes().length) {
                repeat(this);
                if (!isRunning()) {
                    ended.release();
                }
            }
        }
    }

    /** Fails the row where Netty would only log. */
    private final class FailureHandler extends ChannelInboundHandlerAdapter {
        @Override
        public void channelInactive(ChannelHandlerContext context) {
            exceptionCaught(context, new ClosedChannelException());
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            if (!closing) {
                Host.fail(failure);
            }
        }
    }
}
