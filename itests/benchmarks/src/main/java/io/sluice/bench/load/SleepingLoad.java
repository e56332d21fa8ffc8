package io.sluice.bench.load;

import io.sluice.bench.harness.Load;
import io.sluice.bench.harness.Window;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/** Keeps one short message on its way on each connection, and sleeps in a selector, so a server pays for waking it. */
public final class SleepingLoad implements Load {
    private static final long PATIENCE_MILLIS = 30_000;

    private final Histogram latency = Window.histogram();
    private final Selector selector = Selector.open();
    private final List<Conversation> conversations = new ArrayList<>();

    private SleepingLoad(InetSocketAddress server, int connections, int messageBytes) throws IOException {
        for (int i = 0; i < connections; i++) {
            conversations.add(new Conversation(server, messageBytes));
            conversations.get(i).watch(selector);
        }
    }

    /** Returns the load, for messages that one write takes whole. */
    public static Load.Opener of(int connections, int messageBytes) {
        return contestant -> new SleepingLoad(contestant.start(""), connections, messageBytes);
    }

    @Override
    public Window run(long nanos) throws IOException {
        latency.reset();
        long start = System.nanoTime();
        for (Conversation conversation : conversations) {
            conversation.begin(System.nanoTime());
        }
        for (int waiting = conversations.size();
                waiting > 0;
                selector.selectedKeys().clear()) {
            if (selector.select(PATIENCE_MILLIS) == 0) {
                throw new IOException(waiting + " connections got no reply");
            }
            for (SelectionKey key : selector.selectedKeys()) {
                waiting -= advance((Conversation) key.attachment(), start + nanos) ? 0 : 1;
            }
        }
        return Window.of(latency.getTotalCount(), System.nanoTime() - start, latency);
    }

    @Override
    public void close() throws IOException {
        selector.close();
        for (Conversation conversation : conversations) {
            conversation.close();
        }
    }

    /** Tells whether the connection has a message on its way afterwards. */
    private boolean advance(Conversation conversation, long endNanos) throws IOException {
        if (!conversation.advance()) {
            return true;
        }
        long now = System.nanoTime();
        latency.recordValue(now - conversation.startNanos());
        if (now - endNanos < 0) {
            conversation.begin(now);
        }
        return now - endNanos < 0;
    }
}
