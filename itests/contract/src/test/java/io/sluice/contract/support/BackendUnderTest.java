package io.sluice.contract.support;

import io.sluice.api.Capabilities;
import io.sluice.api.Handles;
import io.sluice.api.Reactor;
import io.sluice.api.Reactors;
import io.sluice.internal.BackendNames;
import io.sluice.internal.Providers;
import io.sluice.spi.Backend;

/** The backend that the system property {@code sluice.backend} names. If it is inactive, tests fail; none skips. */
public final class BackendUnderTest {
    private BackendUnderTest() {}

    /** Returns the canonical name. */
    public static String name() {
        String name = System.getProperty("sluice.backend");
        if (name == null) {
            throw new AssertionError("name the backend to test, as in -Dsluice.backend=epoll");
        }
        return BackendNames.canonical(name);
    }

    /** Opens a reactor that the caller must close. */
    public static Reactor open(int capacity) {
        return Reactor.withCapacity(capacity, name());
    }

    /** Returns this system's openers. */
    public static Handles handles() {
        return Reactors.shared().handles();
    }

    /** Returns what the backend serves. */
    public static Capabilities capabilities() {
        try (Reactor reactor = open(1)) {
            return reactor.capabilities();
        }
    }

    /** Loads the backend, for a test that installs it in an engine of its own. */
    public static Backend provider() {
        return Providers.load(Backend.class).stream()
                .filter(found -> found.capabilities().backend().equals(name()))
                .findAny()
                .orElseThrow();
    }
}
