package io.sluice.spi;

import io.sluice.api.Capabilities;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A source of drivers. The constructor and {@link #capabilities} must work on any system and touch no native code.
 *
 * <p>In a container a backend is published under this interface. {@code io.sluice.core} probes it and, only if that
 * succeeds, registers a {@link io.sluice.api.ReactorService} in the name of the backend's bundle. When the service is
 * unregistered, every driver is drained and closed before that call returns.
 */
@ConsumerType
public interface Backend {

    /**
     * The OSGi capability that each backend provides, with the attributes {@code reactor.backend} and {@code
     * reactor.model}.
     */
    String NAMESPACE = "io.sluice.backend";

    /** Returns the name, model and features. */
    Capabilities capabilities();

    /** Checks that drivers can run in this process, or throws a {@link io.sluice.api.ReactorException} that says why not. */
    void probe();

    /** Names the way in which drivers make their frequent system calls, if they make any. Asked after {@link #probe}. */
    default Optional<String> binding() {
        return Optional.empty();
    }

    /** Opens a driver for one reactor. If it throws, it leaves nothing open. */
    Driver open(DriverHost host);
}
