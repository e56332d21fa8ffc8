package io.sluice.posix.platform;

import io.sluice.api.ErrorCode;
import io.sluice.api.HandlePair;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Sockets;
import io.sluice.internal.Arguments;
import io.sluice.platform.FileCalls;
import io.sluice.platform.PosixOpeners;
import io.sluice.platform.Processes;
import io.sluice.platform.Rs485Lines;
import io.sluice.platform.SerialDevices;
import io.sluice.platform.SerialLines;
import io.sluice.platform.StandardHandles;
import io.sluice.posix.handle.DescriptorOpeners;
import io.sluice.posix.handle.OpenRequest;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.handle.PosixSerialLines;
import io.sluice.posix.handle.PosixSockets;
import io.sluice.posix.process.PosixProcesses;
import io.sluice.posix.serial.LinuxRs485;
import io.sluice.posix.serial.PosixSerialDevices;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.NativeAccess;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.osgi.service.component.annotations.Component;

/** The openers of Linux, macOS and FreeBSD. It holds no state. */
@Component(service = Platform.class)
public final class PosixPlatform implements Platform {
    private static final int STANDARD_ERROR = 2;

    /** A supplier runs only when its facet is asked for, and may refuse a system through {@link NativeAccess}. */
    private static final Map<Class<?>, Supplier<?>> FACETS = Map.ofEntries(
            entry(Sockets.class, PosixSockets::new),
            entry(FileCalls.class, PosixFiles::new),
            entry(Processes.class, PosixProcesses::new),
            entry(SerialLines.class, PosixSerialLines::new),
            entry(SerialDevices.class, PosixSerialDevices::new),
            entry(Rs485Lines.class, LinuxRs485::new),
            entry(StandardHandles.class, PosixStandardHandles::new),
            entry(PosixOpeners.class, DescriptorOpeners::new));

    /** Creates the platform without touching native code. */
    public PosixPlatform() {}

    @Override
    public boolean isCurrent() {
        return Abi.isKnown();
    }

    @Override
    public OwnedHandle adopt(long value) {
        return wrap(value, false);
    }

    @Override
    public OwnedHandle borrow(long value) {
        return wrap(value, true);
    }

    @Override
    public HandlePair pipe() throws IOException {
        NativeAccess.require();
        int[] fds = new int[2];
        Errno.orThrow(Descriptors.pipe(fds), "a pipe");
        return pair(fds, OwnedHandle.Type.PIPE);
    }

    @Override
    public HandlePair socketPair() throws IOException {
        NativeAccess.require();
        int[] fds = new int[2];
        Errno.orThrow(Descriptors.socketPair(fds), "a socket pair");
        return pair(fds, OwnedHandle.Type.STREAM_SOCKET);
    }

    @Override
    public OwnedHandle open(Path path, OpenOption... options) throws IOException {
        NativeAccess.require();
        PosixHandle handle = PosixHandle.of(new OpenRequest(options).open(path));
        handle.name(path);
        return handle;
    }

    @Override
    public Sockets sockets() {
        return facet(Sockets.class);
    }

    @Override
    public <T> T facet(Class<T> type) {
        NativeAccess.require();
        Supplier<?> facet = FACETS.get(Arguments.present(type, "the type"));
        if (facet == null) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, Abi.current() + " has no " + type.getName());
        }
        return type.cast(facet.get());
    }

    private static <T> Map.Entry<Class<T>, Supplier<T>> entry(Class<T> type, Supplier<T> supplier) {
        return Map.entry(type, supplier);
    }

    private static OwnedHandle wrap(long value, boolean borrowed) {
        NativeAccess.require();
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw Arguments.invalid(value + " is not a descriptor");
        }
        PosixHandle handle = new PosixHandle((int) value, Descriptors.typeOf((int) value), borrowed);
        if (handle.type() == OwnedHandle.Type.STREAM_SOCKET) {
            handle.markLingering();
        }
        if (value <= STANDARD_ERROR) {
            handle.markShared();
        }
        return handle;
    }

    private static HandlePair pair(int[] fds, OwnedHandle.Type type) {
        return new HandlePair(new PosixHandle(fds[0], type, false), new PosixHandle(fds[1], type, false));
    }
}
