package io.sluice.posix.process;

import io.sluice.api.Interest;
import io.sluice.contract.support.Libc;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.PollArray;
import io.sluice.posix.sys.Variadic;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Plays the end of one child on a BSD kernel, over Linux. A terminal's rules take effect when the child is reaped. */
final class ChildKernelDouble implements ChildKernel {
    private static final int LINUX_WSTOPPED = 2;

    enum Flavor {
        /** The last close of the slave side drops unread output: {@code ttydev_leave}. */
        FREEBSD,
        /** So does {@code ptsclose}. In the kernel {@code WSTOPPED} is 0177, which has the bit of {@code WEXITED}. */
        MACOSX,
        /** A child that opens its terminal again, as bash does, controls it. Its exit waits for the output to be read. */
        MACOSX_CONTROLLING
    }

    /** The master side of the child's terminal, if it has one. */
    volatile int master = -1;

    private final Flavor flavor;

    ChildKernelDouble(Flavor flavor) {
        this.flavor = flavor;
    }

    @Override
    public int waitid(int pid, byte[] information, int options) {
        int played = flavor == Flavor.FREEBSD ? options : options | LINUX_WSTOPPED;
        int result = CURRENT.waitid(pid, information, played | Abi.constant("WNOWAIT"));
        int found = ByteBuffer.wrap(information)
                .order(ByteOrder.nativeOrder())
                .getInt(Abi.constant("offsetof(siginfo_t, si_pid)"));
        if (result < 0 || found == 0) {
            return result;
        }
        Interest terminal = master < 0 ? Interest.NONE : PollArray.probe(master, Interest.READ);
        // Linux's master side is hung up while nobody has the slave side open.
        if (terminal.includesAny(Interest.HANGUP)) {
            Libc.checked(Variadic.ioctl(master, Abi.constant("TCFLSH"), Abi.constant("TCIFLUSH")));
        } else if (flavor == Flavor.MACOSX_CONTROLLING && terminal.includesAny(Interest.READ)) {
            Arrays.fill(information, (byte) 0);
            return 0;
        }
        return CURRENT.waitid(pid, information, played);
    }

    @Override
    public boolean dropsUnreadOutput() {
        return true;
    }
}
