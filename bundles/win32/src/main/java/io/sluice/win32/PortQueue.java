package io.sluice.win32;

import io.sluice.spi.Driver;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.Win;
import org.jspecify.annotations.Nullable;

/** The completion port itself: its packets, and waiting for them until a deadline. */
final class PortQueue {
    private static final int ROOM = 256;
    private static final int COUNT = ROOM * Layout.ENTRY;
    private static final long ALARM_KEY = 1;
    private static final long NANOS_PER_MILLI = 1_000_000;

    final long handle;
    private final Kernel kernel;
    private final Block entries = new Block(COUNT + Integer.BYTES);

    /** A wait's own timeout ends on a tick of the system clock, up to 15.6 ms late. The alarm ends it on time. */
    private final Kernel.@Nullable Alarm alarm;

    private boolean alarmSet;
    private long alarmNanos;

    PortQueue(Kernel kernel) {
        this.kernel = kernel;
        handle = WinError.orRefuse(kernel, kernel.openPort(), "open a completion port");
        try {
            alarm = kernel.createAlarm(handle, ALARM_KEY);
        } catch (RuntimeException e) {
            kernel.close(handle, false);
            throw e;
        }
    }

    /** Takes the packets that are there, and returns how many. */
    int take() {
        return dequeue(0);
    }

    /** Like {@link #take}, but first waits for one. Windows may end the wait a tick early. */
    int takeBy(long deadlineNanos) {
        if (deadlineNanos == Driver.NO_DEADLINE) {
            return dequeue(Win.INFINITE);
        }
        long left = deadlineNanos - System.nanoTime();
        if (left <= 0) {
            return take();
        }
        // An alarm that is set for sooner is left alone: an idle turn is cheaper than moving it in every turn.
        if (alarm != null && (!alarmSet || deadlineNanos - alarmNanos < 0)) {
            alarmSet = alarm.set(left);
            alarmNanos = deadlineNanos;
        }
        return dequeue((int) Math.min((left - 1) / NANOS_PER_MILLI + 1, Integer.MAX_VALUE));
    }

    /** Returns the OVERLAPPED that one of the packets just taken names; 0 for a wake or an alarm. */
    long overlapped(int index) {
        return entries.bytes.getLong(index * Layout.ENTRY + Layout.ENTRY_OVERLAPPED);
    }

    void wake() {
        int error = kernel.post(handle, 0, 0);
        if (error != 0) {
            throw WinError.refusal(kernel, error, "wake a completion port");
        }
    }

    void close() {
        if (alarm != null) {
            alarm.close();
        }
        kernel.close(handle, false);
    }

    private int dequeue(int timeoutMillis) {
        int error = kernel.dequeue(handle, entries.address, ROOM, entries.address + COUNT, timeoutMillis);
        if (error == Win.WAIT_TIMEOUT) {
            return 0;
        } else if (error != 0) {
            throw WinError.refusal(kernel, error, "wait at a completion port");
        }
        int count = entries.bytes.getInt(COUNT);
        for (int i = 0; i < count && alarmSet; i++) {
            alarmSet = entries.bytes.getLong(i * Layout.ENTRY + Layout.ENTRY_KEY) != ALARM_KEY;
        }
        return count;
    }
}
