package io.sluice.spi;

import io.sluice.api.Handles;
import io.sluice.internal.Arguments;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * One family of operating systems. It is offered as a service and as a {@link java.util.ServiceLoader} provider, so its
 * constructor must work on any system and touch no native code.
 */
@ConsumerType
public interface Platform extends Handles {

    /** Tells, without touching native code, whether this process runs on a system and processor that it serves. */
    boolean isCurrent();

    /**
     * Returns one of the interfaces in {@code io.sluice.platform} that this system implements, or throws {@code
     * reactor.unsupported_platform}.
     */
    <T> T facet(Class<T> type);

    /** Returns a {@link #facet} of the platform that a reactor or a loop gave out as its handles. */
    static <T> T facetOf(Handles handles, Class<T> type) {
        if (!(Arguments.present(handles, "handles") instanceof Platform platform)) {
            throw Arguments.invalid("the handles did not come from a reactor or a loop");
        }
        return platform.facet(type);
    }
}
