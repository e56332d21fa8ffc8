package io.sluice.posix.process;

import static io.sluice.posix.sys.NativeAccess.result;

import io.sluice.posix.sys.Abi;

/** Where kernels differ on the end of a child. It is an interface so that tests can play macOS and FreeBSD. */
interface ChildKernel {
    /** This process's kernel. */
    ChildKernel CURRENT = new ChildKernel() {
        @Override
        public int waitid(int pid, byte[] information, int options) {
            return result(Spawning.waitid(Abi.constant("P_PID"), pid, information, options));
        }

        @Override
        public boolean dropsUnreadOutput() {
            return !Abi.current().system().equals("linux");
        }
    };

    /** Calls {@code waitid} for one child, and returns 0 or the negated error. */
    int waitid(int pid, byte[] information, int options);

    /** Tells whether the last close of a pseudo-terminal's slave side drops what the master side has not read. */
    boolean dropsUnreadOutput();
}
