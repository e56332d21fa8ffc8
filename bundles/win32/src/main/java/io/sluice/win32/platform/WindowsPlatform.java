package io.sluice.win32.platform;

import io.sluice.api.ErrorCode;
import io.sluice.api.HandlePair;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Sockets;
import io.sluice.internal.Arguments;
import io.sluice.platform.FileCalls;
import io.sluice.platform.OpenOptions;
import io.sluice.platform.Processes;
import io.sluice.platform.SerialDevices;
import io.sluice.platform.SerialLines;
import io.sluice.platform.StandardHandles;
import io.sluice.platform.WindowsObjects;
import io.sluice.spi.Platform;
import io.sluice.win32.HandleInspection;
import io.sluice.win32.WinHandle;
import io.sluice.win32.pipe.NamedPipes;
import io.sluice.win32.process.WinProcesses;
import io.sluice.win32.sys.NativeAccess;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.osgi.service.component.annotations.Component;

/** The openers of Windows. It holds no state. */
@Component(service = Platform.class)
public final class WindowsPlatform implements Platform {
    private static final String FEATURE = "io.sluice.win32";

    /** A supplier runs only when its facet is asked for. */
    private static final Map<Class<?>, Supplier<?>> FACETS = Map.of(
            Sockets.class,
            WinSockets::new,
            FileCalls.class,
            WinFiles::new,
            Processes.class,
            WinProcesses::new,
            SerialLines.class,
            ComPorts::new,
            SerialDevices.class,
            ComDevices::new,
            StandardHandles.class,
            WinStandardHandles::new,
            WindowsObjects.class,
            KernelObjects::new);

    /** Creates the platform without touching native code. */
    public WindowsPlatform() {}

    @Override
    public boolean isCurrent() {
        return NativeAccess.isWindows();
    }

    @Override
    public OwnedHandle adopt(long value) {
        NativeAccess.require(FEATURE);
        return HandleInspection.wrap(value, false);
    }

    @Override
    public OwnedHandle borrow(long value) {
        NativeAccess.require(FEATURE);
        return HandleInspection.wrap(value, true);
    }

    @Override
    public HandlePair pipe() throws IOException {
        NativeAccess.require(FEATURE);
        return NamedPipes.anonymous();
    }

    @Override
    public HandlePair socketPair() throws IOException {
        NativeAccess.require(FEATURE);
        return new WinSockets().pair();
    }

    @Override
    public OwnedHandle open(Path path, OpenOption... options) throws IOException {
        NativeAccess.require(FEATURE);
        WinHandle handle = WinHandle.of(FileOpener.open(path, new OpenOptions(options)));
        handle.name(path);
        return handle;
    }

    @Override
    public Sockets sockets() {
        return facet(Sockets.class);
    }

    @Override
    public <T> T facet(Class<T> type) {
        NativeAccess.require(FEATURE);
        Supplier<?> facet = FACETS.get(Arguments.present(type, "the type"));
        if (facet == null) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, "Windows has no " + type.getName());
        }
        return type.cast(facet.get());
    }
}
