package io.sluice.streams.net;

import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.api.Sockets;
import io.sluice.loop.EventLoop;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A listening Unix socket, which removes the file that it made when the socket is closed. */
public final class UnixListenerChannel extends ListenerChannel {
    /** The files of released sockets, for the listener that takes one over. */
    private static final Map<OwnedHandle, SocketFile> RELEASED = Collections.synchronizedMap(new WeakHashMap<>());

    private final AtomicReference<@Nullable SocketFile> file = new AtomicReference<>();

    /** Creates a closed listener. */
    public UnixListenerChannel(EventLoop loop) {
        super(loop);
    }

    /** Listens at a path, or leaves nothing open. Any thread. */
    public void listen(Path path, int backlog) throws IOException {
        try {
            SocketCalls.open(this, SocketFile.address(path), (sockets, socket) -> {
                listenAt(path, backlog, sockets, socket);
                file.set(SocketFile.at(path));
            });
        } catch (IOException | RuntimeException e) {
            removeFile();
            throw e;
        }
    }

    @Override
    public void closeHandle(Reactor reactor, @Nullable Registration registration, boolean cut) {
        super.closeHandle(reactor, registration, cut);
        removeFile();
    }

    @Override
    protected void assigned(OwnedHandle handle) {
        super.assigned(handle);
        file.compareAndSet(null, RELEASED.remove(handle));
    }

    @Override
    protected void released(OwnedHandle handle) {
        SocketFile own = file.getAndSet(null);
        if (own != null) {
            RELEASED.put(handle, own);
        }
    }

    private static void listenAt(Path path, int backlog, Sockets sockets, OwnedHandle socket) throws IOException {
        try {
            sockets.listen(socket, SocketFile.address(path), backlog);
        } catch (BindException e) {
            if (!SocketFile.removeIfStale(sockets, path)) {
                throw e;
            }
            sockets.listen(socket, SocketFile.address(path), backlog);
        }
    }

    private void removeFile() {
        SocketFile own = file.getAndSet(null);
        if (own != null) {
            own.remove();
        }
    }
}
