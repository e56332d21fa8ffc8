package io.sluice.streams;

import io.sluice.api.Handles;
import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Opens a path on the blocking pool, since a file system can take any time over it.
 *
 * @param <F> the kind of file
 */
final class FileOpening<F extends HandleHolder> extends Attempt<F> {
    private final F file;
    private final Path path;
    private final OpenOption[] options;
    private @Nullable Errand<?> errand;

    FileOpening(F file, Path path, Duration timeout, OpenOption[] options) {
        super(file.loop(), timeout);
        this.file = file;
        this.path = Arguments.present(path, "path");
        this.options = Arguments.copyOf(options, "options");
    }

    /** Opens the path on the calling thread instead. A failure leaves nothing open. */
    static <F extends HandleHolder> F now(F file, Path path, OpenOption[] options) throws IOException {
        EventLoop loop = file.loop();
        try (OwnedHandle handle = loop.handles().open(path, options)) {
            file.assign(handle);
            return file;
        }
    }

    @Override
    void begin() {
        Handles handles = loop().handles();
        errand = Errand.start(loop(), () -> handles.open(path, options), OwnedHandle::close, this::take);
    }

    @Override
    void abandon() {
        if (errand != null) {
            errand.abandon();
        }
    }

    @Override
    String overdue() {
        return path + " was not opened in time";
    }

    private void take(@Nullable OwnedHandle handle, @Nullable Throwable failure) {
        if (handle == null) {
            fail(failure);
            return;
        }
        try (handle) {
            file.assign(handle);
        } catch (RuntimeException e) {
            fail(e);
            return;
        }
        succeed(file);
    }
}
