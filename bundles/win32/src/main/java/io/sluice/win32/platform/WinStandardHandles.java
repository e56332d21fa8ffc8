package io.sluice.win32.platform;

import io.sluice.platform.StandardHandles;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.ProcessCalls;
import io.sluice.win32.sys.Win;

/** The process's standard handles. It holds no state. */
final class WinStandardHandles implements StandardHandles {
    /** The constants for output and error count down from the one for input. */
    @Override
    public boolean isFile(int number) {
        return Kernel32.GetFileType(ProcessCalls.GetStdHandle(Win.STD_INPUT_HANDLE - number)) == Win.FILE_TYPE_DISK;
    }

    /** Consoles and anonymous pipes have no readiness. */
    @Override
    public boolean awaitWritable(int number, int timeoutMillis) {
        return true;
    }
}
