package io.sluice.win32;

import com.sun.jna.NativeLibrary;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.Ntdll.WaitPackets;
import io.sluice.win32.sys.Win;
import org.jspecify.annotations.Nullable;

/** A high-resolution timer (Windows 10 version 1803 and later) whose expiry the kernel turns into a packet. */
public final class NativeAlarm implements Kernel.Alarm {
    private static final boolean HAS_WAIT_PACKETS = hasWaitPackets();

    private final Block due;
    private final long port;
    private final long key;
    private final long timer;
    private final long packet;

    private NativeAlarm(Block due, long port, long key, long timer, long packet) {
        this.due = due;
        this.port = port;
        this.key = key;
        this.timer = timer;
        this.packet = packet;
    }

    static @Nullable NativeAlarm create(long port, long key) {
        if (!HAS_WAIT_PACKETS) {
            return null;
        }
        Block due = new Block(Long.BYTES);
        long timer =
                Kernel32.CreateWaitableTimerExW(0, 0, Win.CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, Win.TIMER_ALL_ACCESS);
        if (timer == 0) {
            return null;
        }
        long[] packet = new long[1];
        if (WaitPackets.NtCreateWaitCompletionPacket(packet, Win.GENERIC_ALL, 0) < 0) {
            Kernel32.CloseHandle(timer);
            return null;
        }
        return new NativeAlarm(due, port, key, timer, packet[0]);
    }

    /** Returns a delay as a due time: negative for "from now", in units of 100 ns, and rounded up. */
    public static long dueTime(long delayNanos) {
        return -(delayNanos / 100 + 1);
    }

    @Override
    public boolean set(long delayNanos) {
        // STATUS_PENDING means that the packet is being queued, and cannot be used again yet.
        if (WaitPackets.NtCancelWaitCompletionPacket(packet, (byte) 1) == Win.STATUS_PENDING) {
            return false;
        }
        due.bytes.putLong(0, dueTime(delayNanos));
        return Kernel32.SetWaitableTimer(timer, due.address, 0, 0, 0, 0) != 0
                && WaitPackets.NtAssociateWaitCompletionPacket(packet, port, timer, key, 0, 0, 0, 0) >= 0;
    }

    @Override
    public void close() {
        Kernel32.CloseHandle(packet);
        Kernel32.CloseHandle(timer);
    }

    private static boolean hasWaitPackets() {
        try {
            NativeLibrary.getInstance("ntdll").getFunction("NtCreateWaitCompletionPacket");
            return true;
        } catch (UnsatisfiedLinkError absent) {
            return false;
        }
    }
}
