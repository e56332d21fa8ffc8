package io.sluice.platform;

import io.sluice.api.OwnedHandle;
import java.io.IOException;
import org.osgi.annotation.versioning.ProviderType;

/** What can be done with an open file without a transfer. A facet of every platform. */
@ProviderType
public interface FileCalls {

    /** Returns the length in bytes. */
    long size(OwnedHandle file) throws IOException;

    /** Cuts the file at a length, or extends it with zeros. */
    void resize(OwnedHandle file, long size) throws IOException;

    /** Returns the offset that the system keeps for the handle. */
    long position(OwnedHandle file) throws IOException;

    /** Sets that offset. */
    void seek(OwnedHandle file, long position) throws IOException;

    /** Closes a file that the caller owns, and throws an error that the file system has kept until now. */
    void close(OwnedHandle file) throws IOException;

    /** Tells whether every write goes to the end of the file, whatever position it names. */
    boolean isAppending(OwnedHandle file);

    /** Tells whether transfers must be aligned to the device's blocks. */
    boolean needsAlignment(OwnedHandle file);
}
