package io.sluice.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.Interest;
import io.sluice.loop.EventLoop;
import io.sluice.streams.Inotify;
import io.sluice.streams.InotifyEvent;
import io.sluice.streams.Openers;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Serves a timer, an eventfd, inotify, a TCP peer and standard input on the main thread. Each one sets off the next. */
public final class OneThread {
    private OneThread() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory("watched");
        try (EventLoop loop = EventLoop.open(64)) {
            Openers open = new Openers(loop.handles());
            PosixDescriptor counter = PosixDescriptor.of(loop, open.eventfd(0, false));
            PosixDescriptor stdin = PosixDescriptor.of(loop, open.standardInput());
            Inotify inotify = Inotify.open(loop);
            inotify.watch(folder, InotifyEvent.Kind.ATTRIB);
            TcpListener listener = TcpListener.open(loop, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            CompletableFuture<TcpStream> peer = TcpStream.connect(loop, listener.localAddress());

            ByteBuffer count = ByteBuffer.allocate(8).order(ByteOrder.nativeOrder());
            ByteBuffer greeting = ByteBuffer.allocate(5);
            CompletableFuture<?> all = CompletableFuture.allOf(
                    loop.sleep(Duration.ofMillis(10)).thenCompose(slept -> {
                        System.out.println("timer fired");
                        return counter.writeAll(
                                ByteBuffer.allocate(8).order(count.order()).putLong(0, 3));
                    }),
                    counter.readFully(count).thenRun(() -> {
                        System.out.println("eventfd counted " + count.getLong(0));
                        folder.toFile().setLastModified(0);
                    }),
                    inotify.read().thenCompose(events -> {
                        System.out.println("inotify saw " + events.get(0).kind());
                        return peer.thenCompose(stream -> stream.writeAll(UTF_8.encode("hello")));
                    }),
                    listener.accept()
                            .thenCompose(stream -> stream.readFully(greeting))
                            .thenRun(() -> System.out.println("peer said " + UTF_8.decode(greeting.flip()))));

            // Only waited for, so the line stays unread.
            CompletableFuture<?> done = all.thenCompose(served -> {
                System.out.println("press Enter to end");
                return stdin.await(Interest.READ);
            });
            while (!done.isDone()) {
                loop.runOnce();
            }
            done.join();
        } finally {
            Files.delete(folder);
        }
    }
}
