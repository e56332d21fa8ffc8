package io.sluice.bench.echo;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.sluice.bench.harness.Subject;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** Netty as an echo server or a proxy: no copy, a void promise, and one flush for each burst of reads. */
public final class NettyServer implements Subject.Server {
    private final NettyTransport transport;
    private final MultiThreadIoEventLoopGroup group;
    private final Channel listener;

    private NettyServer(NettyTransport transport, int loops, boolean autoRead, Consumer<Channel> accepted) {
        this.transport = transport;
        group = transport.group(loops);
        listener = transport
                .server(group)
                .childOption(ChannelOption.AUTO_READ, autoRead)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accepted.accept(channel);
                    }
                })
                .bind(Server.anyPort())
                .syncUninterruptibly()
                .channel();
    }

    public static NettyServer echo(NettyTransport transport, int loops) {
        return new NettyServer(
                transport, loops, true, client -> client.pipeline().addLast(new Forward(client)));
    }

    /** Connects each client to a loopback port, on the client's own loop. */
    public static NettyServer proxy(NettyTransport transport, int targetPort) {
        return new NettyServer(
                transport,
                1,
                false,
                client -> transport
                        .client(client)
                        .handler(new Forward(client))
                        .connect(InetAddress.getLoopbackAddress(), targetPort)
                        .addListener((ChannelFutureListener) connected -> {
                            client.pipeline().addLast(new Forward(connected.channel()));
                            client.config().setAutoRead(true);
                        }));
    }

    /** Has one loop, and leaves each client's pipeline to the caller. */
    public static NettyServer accepting(NettyTransport transport, Consumer<Channel> accepted) {
        return new NettyServer(transport, 1, true, accepted);
    }

    /** Connects to this server from the listener's loop, and waits for that. */
    public Channel connect(ChannelHandler handler) {
        return transport
                .client(listener)
                .handler(handler)
                .connect(listener.localAddress())
                .syncUninterruptibly()
                .channel();
    }

    /** Runs a task on the listener's loop. */
    public void execute(Runnable task) {
        listener.eventLoop().execute(task);
    }

    @Override
    public int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    @Override
    public void close() {
        NettyTransport.stop(group);
    }

    /** Needs no back-pressure, since a client has only one message on its way. */
    @SuppressWarnings("FutureReturnValueIgnored") // The client notices whatever fails.
    public static final class Forward extends ChannelInboundHandlerAdapter {
        private final Channel sink;

        public Forward(Channel sink) {
            this.sink = sink;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            sink.write(bytes, sink.voidPromise());
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            sink.flush();
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            sink.close();
        }
    }
}
