package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import java.io.IOException;

/** A stream's writing direction. A call without a buffer is a shutdown. */
final class Output extends Flow {
    Output(AbstractStream stream) {
        super(stream);
    }

    /** The callback form of a shutdown. Any thread. */
    void requestShutdown(IoCallback done) {
        Arguments.present(done, "callback");
        if (isFree()) {
            start(null, false, NO_DEADLINE, done);
        } else {
            contend(() -> requestShutdown(done), failure -> done.done(0, failure));
        }
    }

    @Override
    void abort() {
        stream().abort(this);
    }

    @Override
    int remaining(IoBuffer one) {
        return one.size();
    }

    @Override
    void transferred(Event event) {
        stream().stepEnded(this, event);
    }

    @Override
    void begin() throws IOException {
        if (buffer == null && buffers == null) {
            stream().beginShutdown(this);
        } else {
            stream().beginWrite(this);
        }
    }

    private AbstractStream stream() {
        return (AbstractStream) owner;
    }
}
