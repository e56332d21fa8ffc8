package io.sluice.posix.platform;

import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.platform.StandardHandles;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.PollArray;

/** Descriptors 0, 1 and 2. It holds no state. */
final class PosixStandardHandles implements StandardHandles {
    @Override
    public boolean isFile(int number) {
        return Descriptors.typeOf(number) == OwnedHandle.Type.FILE;
    }

    @Override
    public boolean awaitWritable(int number, int timeoutMillis) {
        return PollArray.await(number, Interest.WRITE, timeoutMillis);
    }
}
