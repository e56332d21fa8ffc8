package io.sluice.api;

import io.sluice.internal.Providers;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Opens reactors, and stays in place while backends come and go. Safe from any thread. As a service it has bundle
 * scope: the reactors that a bundle opened are closed when the bundle stops using it.
 */
@ProviderType
public interface Reactors {

    /** Returns the instance for programs that bind no services. Nothing closes its reactors for the caller. */
    static Reactors shared() {
        return Providers.require(Reactors.class, "io.sluice.core");
    }

    /**
     * Opens a reactor that the calling thread owns, on the first active one of {@code backends}. It moves, live, to
     * whichever of them is the first active one later on, and never to another. With no names it follows the configured
     * list in the same way. Letter case, hyphens and underscores in a name do not matter.
     *
     * @throws ReactorException {@code reactor.limit} unless the capacity is 1 to 1,048,576; {@code
     *     reactor.unsupported_platform}, with the reason for each, if none of the backends is active
     */
    Reactor withCapacity(int capacity, String... backends);

    /** Returns this system's openers. */
    Handles handles();

    /** Returns the settings in force. The same object is returned until they change. */
    ReactorSettings settings();

    /** Lists the backends, inactive ones included. */
    List<BackendStatus> backends();

    /** Lists every open reactor, whoever opened it. */
    List<ReactorStatus> reactors();

    /**
     * Lists what is registered with the reactor that has this {@link ReactorStatus#id}. It neither waits for the reactor
     * nor wakes it, so the entries of a busy one can be from slightly different moments.
     *
     * @throws ReactorException {@code reactor.invalid} if no such reactor is open
     */
    List<RegistrationStatus> registrations(long reactorId);

    /** Returns the sum of {@link Counters#quarantined} over all reactors, closed ones included. */
    long quarantined();
}
