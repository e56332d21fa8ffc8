package io.sluice.streams.windows;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.loop.EventLoop;
import io.sluice.platform.WindowsObjects;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Platform;

/** What the Windows types share. Any thread. */
final class WinHandles {
    private WinHandles() {}

    /** Returns the system's calls, or throws {@code reactor.unsupported_platform} elsewhere than on Windows. */
    static WindowsObjects objects(EventLoop loop) {
        return Platform.facetOf(loop.handles(), WindowsObjects.class);
    }

    /** Throws {@code reactor.unsupported_platform} unless this is Windows and the handle suits the public {@code type}. */
    static void require(EventLoop loop, String type, OwnedHandle handle, boolean suits) {
        var unused = objects(loop);
        if (!suits) {
            String fitting = switch (handle.type()) {
                case WAITABLE -> "WinObjectHandle";
                case FILE, DIRECTORY -> "WinRandomAccessHandle";
                default -> "WinStreamHandle";
            };
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM, "a " + type + " does not take " + handle + "; use a " + fitting);
        }
    }

    static OwnedHandle named(OwnedHandle pipe, String name) {
        ((NativeHandle) pipe).name(name);
        return pipe;
    }
}
