package io.sluice.loop;

import io.sluice.api.Event;
import io.sluice.internal.Arguments;
import org.osgi.annotation.versioning.ConsumerType;

/** The attachment to give with an operation on {@link EventLoop#reactor}; the loop hands it the operation's event. */
@ConsumerType
public abstract class Completion {
    final EventLoop loop;

    /** Creates a completion that runs on behalf of {@code loop}. */
    protected Completion(EventLoop loop) {
        this.loop = Arguments.present(loop, "loop");
    }

    /** Called on the loop's thread. The event is valid until this returns. */
    protected abstract void completed(Event event);
}
