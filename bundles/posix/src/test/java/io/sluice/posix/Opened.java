package io.sluice.posix;

import io.sluice.api.HandlePair;
import io.sluice.api.OwnedHandle;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.platform.PosixPlatform;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.posix.sys.Variadic;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The handles of one test, closed after it. */
public final class Opened implements AfterEachCallback {
    public static final PosixPlatform PLATFORM = new PosixPlatform();
    public static final InetSocketAddress ANY_LOOPBACK_PORT =
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final List<OwnedHandle> handles = new ArrayList<>();

    public PosixHandle keep(OwnedHandle handle) {
        handles.add(handle);
        return PosixHandle.of(handle);
    }

    public HandlePair pipe() throws IOException {
        return keepBoth(PLATFORM.pipe());
    }

    public HandlePair socketPair() throws IOException {
        return keepBoth(PLATFORM.socketPair());
    }

    public PosixHandle tcp() throws IOException {
        return keep(PLATFORM.sockets().stream(StandardProtocolFamily.INET));
    }

    public PosixHandle udp() throws IOException {
        return keep(PLATFORM.sockets().datagram(StandardProtocolFamily.INET));
    }

    PosixHandle listener() throws IOException {
        PosixHandle listener = tcp();
        PLATFORM.sockets().listen(listener, ANY_LOOPBACK_PORT, 8);
        return listener;
    }

    public static boolean hasFlag(OwnedHandle handle, String command, String flag) {
        int flags = Errno.orRefuse(Variadic.fcntl((int) handle.value(), Abi.constant(command), 0), command);
        return (flags & Abi.constant(flag)) != 0;
    }

    public static long write(OwnedHandle handle, int count) {
        return Descriptors.write((int) handle.value(), Zeros.BLOCK.address(), count);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        handles.forEach(OwnedHandle::close);
    }

    private HandlePair keepBoth(HandlePair pair) {
        return new HandlePair(keep(pair.first()), keep(pair.second()));
    }

    private static final class Zeros {
        static final NativeBlock BLOCK = new NativeBlock(4096);
    }
}
