package io.sluice.streams.net;

import io.sluice.api.OwnedHandle;
import io.sluice.api.Sockets;
import io.sluice.internal.Arguments;
import io.sluice.internal.Log;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * The file that a Unix listener made. The kernel leaves it behind, and refuses to bind to its path again.
 *
 * @param identity tells it from a file that has since taken its name
 */
public record SocketFile(Path path, Object identity) {
    private static final Log LOG = new Log("io.sluice.streams");

    // The same on every POSIX system.
    private static final int S_IFMT = 0170000;
    private static final int S_IFSOCK = 0140000;

    /** Returns the address of a path, or throws {@code reactor.invalid}. */
    public static UnixDomainSocketAddress address(Path path) {
        Arguments.nativePath(path, "path");
        return UnixDomainSocketAddress.of(path);
    }

    static SocketFile at(Path path) throws IOException {
        return new SocketFile(
                path,
                Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                        .fileKey());
    }

    /** Removes a socket file that no socket is bound to, such as a killed process leaves, and tells whether it did. */
    static boolean removeIfStale(Sockets sockets, Path path) {
        // A datagram socket's connect tells the two apart at once, and a live listener sees no client.
        try (OwnedHandle probe = sockets.datagram(StandardProtocolFamily.UNIX)) {
            SocketFile found = at(path);
            if (((Integer) Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS) & S_IFMT) != S_IFSOCK) {
                return false;
            }
            try {
                sockets.connect(probe, address(path));
                return false;
            } catch (ConnectException unbound) {
                return found.remove();
            }
        } catch (IOException inUseOrUnknown) {
            return false;
        }
    }

    /** Removes the file unless another has its name, and tells whether it did. */
    boolean remove() {
        try {
            return equals(at(path)) && Files.deleteIfExists(path);
        } catch (NoSuchFileException gone) {
            return false;
        } catch (IOException e) {
            LOG.warn("cannot remove the socket file " + path + ": " + e);
            return false;
        }
    }
}
