package io.sluice.streams;

import io.sluice.internal.Arguments;
import java.io.IOException;

/** Says that it was the sink that failed a {@code transferTo}. The cause is what a write to it ended with. */
public final class SinkException extends IOException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public SinkException(WriteStream sink, Throwable cause) {
        super("cannot copy to " + Arguments.present(sink, "sink") + ": " + Arguments.present(cause, "cause"), cause);
    }
}
