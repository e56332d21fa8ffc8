package io.sluice.bench.echo;

import io.sluice.api.IoBuffer;
import io.sluice.bench.harness.Subject;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoCallback;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers each request on a number of terminals with the same bytes, until the load hangs them up. */
public final class TerminalEcho {
    static final int BUFFER_BYTES = 256;

    private TerminalEcho() {}

    /** Serves all on one loop. */
    public static Subject onLoop(String backend, String names) throws IOException {
        EventLoop loop = EventLoop.open(256, backend).start();
        for (String name : names.split(",", -1)) {
            Port port = new Port(SerialPort.open(loop, name, SerialSettings.of(115_200)));
            loop.execute(() -> port.done(0, null));
        }
        return loop::stop;
    }

    /** Serves each on a thread of its own, with blocking reads. */
    public static Subject onThreads(String names) throws IOException {
        List<RandomAccessFile> ports = new ArrayList<>();
        for (String name : names.split(",", -1)) {
            RandomAccessFile port = new RandomAccessFile(name, "rw");
            ports.add(port);
            start(() -> echo(port));
        }
        return () -> {
            for (RandomAccessFile port : ports) {
                port.close();
            }
        };
    }

    /** Starts the thread for one port. */
    static Thread start(Runnable echo) {
        Thread thread = new Thread(echo);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static void echo(RandomAccessFile port) {
        byte[] buffer = new byte[BUFFER_BYTES];
        try {
            for (int count = port.read(buffer); count > 0; count = port.read(buffer)) {
                port.write(buffer, 0, count);
            }
        } catch (IOException hungUp) {
            // The load notices if that was too early.
        }
    }

    private record Port(SerialPort port, IoBuffer buffer) implements IoCallback {
        Port(SerialPort port) {
            this(port, IoBuffer.allocate(BUFFER_BYTES));
        }

        @Override
        public void done(long bytes, @Nullable Throwable failure) {
            if (failure == null && buffer.size() > 0) {
                port.writeAll(buffer, this);
            } else if (failure == null) {
                port.readSome(buffer, this);
            }
        }
    }
}
