package io.sluice.win32.process;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.platform.Processes;
import io.sluice.win32.WinHandle;
import java.io.IOException;

/** Starts child processes. It holds no state. */
public final class WinProcesses implements Processes {

    @Override
    public Child spawn(Launch launch) throws IOException {
        if (launch.terminal() != null) {
            throw noTerminal();
        }
        return new WinSpawn(launch).start();
    }

    @Override
    public int unread(OwnedHandle stream) {
        return WinHandle.of(stream).available();
    }

    @Override
    public void resize(OwnedHandle terminal, Window size) {
        throw noTerminal();
    }

    private static ReactorException noTerminal() {
        return new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, "a child on Windows has no terminal; use pipes");
    }
}
