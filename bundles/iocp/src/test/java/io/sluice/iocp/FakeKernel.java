package io.sluice.iocp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Pointer;
import io.sluice.win32.Kernel;
import io.sluice.win32.PipeShape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * A completion port that follows Microsoft's documentation, and in which nothing happens until the test says so: every
 * call stays pending, a cancel only asks, and a wait's callback runs later than the wait is satisfied.
 */
final class FakeKernel implements Kernel {
    static final int ERROR_INVALID_PARAMETER = 87;
    static final int WSAEOPNOTSUPP = 10_045;
    static final int STATUS_CANCELLED = 0xC000_0120;
    static final int STATUS_DISK_FULL = 0xC000_007F;
    static final int STATUS_DEVICE_BUSY = 0x8000_0011;
    static final int ERROR_BUSY = 170;

    private static final int ERROR_INVALID_FUNCTION = 1;
    private static final int ERROR_DISK_FULL = 112;
    private static final int WAIT_TIMEOUT = 258;
    private static final int ERROR_IO_PENDING = 997;
    private static final int ERROR_NOT_FOUND = 1168;
    private static final int ERROR_NO_SYSTEM_RESOURCES = 1450;

    /** An overlapped call that has not ended. */
    final class Call {
        final long handle;
        final long buffer;
        final int length;
        final long overlapped;
        boolean cancelled;

        Call(long handle, long buffer, int length, long overlapped) {
            this.handle = handle;
            this.buffer = buffer;
            this.length = length;
            this.overlapped = overlapped;
            calls.add(this);
        }

        /** Stores the result and queues the packet. */
        void end(int status, int bytes) {
            assertThat(calls.remove(this)).as("pending").isTrue();
            new Pointer(overlapped).write(0, new long[] {status, bytes}, 0, 2);
            post(ties.get(handle), 0, overlapped);
        }

        void deliver(String text) {
            new Pointer(buffer).write(0, text.getBytes(UTF_8), 0, text.length());
            end(0, text.length());
        }

        byte[] storage() {
            return new Pointer(overlapped).getByteArray(0, 32);
        }
    }

    /** A thread-pool wait. */
    final class PoolWait implements Wait {
        private final long handle = open();
        private final Runnable callback;
        private boolean set;
        private boolean queued;

        PoolWait(Runnable callback) {
            this.callback = callback;
        }

        /** Consumes a signal if the wait is set, and queues the callback without running it. */
        boolean satisfy() {
            queued = set;
            set = false;
            return queued;
        }

        @Override
        public void set(long object) {
            set = object != 0;
        }

        @Override
        public void drain() {
            if (queued && drains) {
                runCallback();
            }
        }

        void runCallback() {
            queued = false;
            callback.run();
        }

        @Override
        public void close() {
            FakeKernel.this.close(handle, false);
        }
    }

    private record Packet(long key, long overlapped) {}

    final List<Call> calls = new ArrayList<>();
    final List<PoolWait> waits = new ArrayList<>();
    final Set<Long> openHandles = new HashSet<>();
    final Map<Long, Long> ties = new HashMap<>();
    final List<Integer> timeouts = new ArrayList<>();
    final List<Long> alarms = new ArrayList<>();

    /** What each socket answers to each control code; anything else is an error. */
    final Map<List<Long>, Long> innerSockets = new HashMap<>();

    /** The lengths of files. A volume or a drive has none there. */
    final Map<Long, Long> fileLengths = new HashMap<>();

    /** What answers {@code IOCTL_DISK_GET_LENGTH_INFO}. */
    final Map<Long, Long> diskLengths = new HashMap<>();

    /** Whether a rundown waits for a queued callback, as on Windows and unlike under Wine. */
    boolean drains = true;

    /** Whether a cancel ends its call at once. */
    boolean cancelsAtOnce;

    PipeShape pipeShape = new PipeShape(false, 65_536);

    /** What the next read or write returns. */
    int startResult = ERROR_IO_PENDING;

    /** The status with which such a call has ended before it returns, and queued its packet; 0 for no packet. */
    int startStatus;

    /** What asking an object for its signal returns. */
    int signalResult = WAIT_TIMEOUT;

    /** How many more handles can be opened. */
    int handlesLeft = Integer.MAX_VALUE;

    private final Map<Long, Queue<Packet>> ports = new HashMap<>();
    private long nextHandle;

    long open() {
        if (handlesLeft-- <= 0) {
            return -ERROR_NO_SYSTEM_RESOURCES;
        }
        nextHandle += 4;
        openHandles.add(nextHandle);
        return nextHandle;
    }

    Call onlyCall() {
        assertThat(calls).hasSize(1);
        return calls.get(0);
    }

    @Override
    public String message(int error) {
        return "error " + error;
    }

    @Override
    public int errorOf(int status) {
        return Map.of(STATUS_DISK_FULL, ERROR_DISK_FULL, STATUS_DEVICE_BUSY, ERROR_BUSY)
                .get(status);
    }

    @Override
    public void close(long handle, boolean socket) {
        assertThat(openHandles.remove(handle)).as("handle %d is open", handle).isTrue();
        assertThat(calls).as("calls on a handle that is closed").noneMatch(call -> call.handle == handle);
        ports.remove(handle);
    }

    @Override
    public long openPort() {
        long port = open();
        ports.put(port, new ArrayDeque<>());
        return port;
    }

    @Override
    public int tie(long handle, long port) {
        return ties.putIfAbsent(handle, port) == null ? 0 : ERROR_INVALID_PARAMETER;
    }

    @Override
    public int untie(long handle) {
        ties.remove(handle);
        return 0;
    }

    @Override
    public int post(long port, long key, long overlapped) {
        ports.get(port).add(new Packet(key, overlapped));
        return 0;
    }

    /** Never waits: Windows documents that a wait may end before its time. */
    @Override
    public int dequeue(long port, long entries, int room, long count, int timeoutMillis) {
        timeouts.add(timeoutMillis);
        Queue<Packet> packets = ports.get(port);
        int taken = 0;
        for (; taken < room && !packets.isEmpty(); taken++) {
            Packet packet = packets.remove();
            new Pointer(entries).write(taken * 32L, new long[] {packet.key, packet.overlapped}, 0, 2);
        }
        new Pointer(count).setInt(0, taken);
        return taken == 0 ? WAIT_TIMEOUT : 0;
    }

    @Override
    public int read(long handle, long buffer, int length, long overlapped) {
        int result = startResult;
        startResult = ERROR_IO_PENDING;
        if (result == ERROR_IO_PENDING) {
            var unused = new Call(handle, buffer, length, overlapped);
        } else if (startStatus != 0) {
            new Call(handle, buffer, length, overlapped).end(startStatus, 0);
        }
        return result;
    }

    @Override
    public int write(long handle, long buffer, int length, long overlapped) {
        return read(handle, buffer, length, overlapped);
    }

    @Override
    public long fileLength(long handle) {
        return fileLengths.getOrDefault(handle, (long) -ERROR_INVALID_PARAMETER);
    }

    @Override
    public long diskLength(long handle) {
        return diskLengths.getOrDefault(handle, (long) -ERROR_INVALID_FUNCTION);
    }

    @Override
    public PipeShape shapeOf(long pipe) {
        return pipeShape;
    }

    @Override
    public int awaitClient(long pipe, long overlapped) {
        return read(pipe, 0, 0, overlapped);
    }

    @Override
    public int cancel(long handle, long overlapped) {
        for (Call call : calls) {
            if (call.handle == handle && call.overlapped == overlapped) {
                call.cancelled = true;
                if (cancelsAtOnce) {
                    call.end(STATUS_CANCELLED, 0);
                }
                return 0;
            }
        }
        return ERROR_NOT_FOUND;
    }

    @Override
    public long openSocketDriver() {
        return open();
    }

    @Override
    public long innerSocket(long socket, int code) {
        return innerSockets.getOrDefault(List.of(socket, (long) code), (long) -WSAEOPNOTSUPP);
    }

    @Override
    public int pollSocket(long driver, long information, long overlapped) {
        var unused = new Call(driver, information, 0, overlapped);
        return 0;
    }

    @Override
    public long openEvent() {
        return open();
    }

    @Override
    public int takeSignal(long handle) {
        return signalResult;
    }

    @Override
    public Wait createWait(Runnable callback) {
        PoolWait wait = new PoolWait(callback);
        waits.add(wait);
        return wait;
    }

    @Override
    public Alarm createAlarm(long port, long key) {
        return new Alarm() {
            @Override
            public boolean set(long delayNanos) {
                return alarms.add(delayNanos);
            }

            @Override
            public void close() {}
        };
    }
}
