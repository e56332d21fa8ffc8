package io.sluice.core.backend;

import io.sluice.api.BackendStatus;
import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.spi.Backend;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import org.jspecify.annotations.Nullable;

/** A backend that the engine knows, and whether it can be used. Safe from any thread. */
public final class InstalledBackend {
    private final Capabilities capabilities;

    /** Null once it has stopped, so that a reference kept to this object keeps none of the backend's classes. */
    private volatile @Nullable Backend backend;

    private boolean probed;
    private @Nullable String refusal;

    InstalledBackend(Backend backend) {
        this.capabilities = backend.capabilities();
        this.backend = backend;
    }

    public String name() {
        return capabilities.backend();
    }

    public Capabilities capabilities() {
        return capabilities;
    }

    boolean wraps(Backend candidate) {
        return candidate.equals(backend);
    }

    public boolean isActive() {
        return status().active();
    }

    /** Probes on first use, so that a program pays only for the backends that it asks about. */
    synchronized BackendStatus status() {
        Backend current = backend;
        if (current == null) {
            return new BackendStatus(name(), false, "it has stopped");
        }
        if (!probed) {
            probed = true;
            refusal = probe(current);
        }
        return refusal != null
                ? new BackendStatus(name(), false, refusal)
                : new BackendStatus(
                        name(),
                        true,
                        "model=" + capabilities.model()
                                + current.binding().map(" calls="::concat).orElse(""));
    }

    public Driver open(DriverHost host) {
        Backend current = backend;
        if (current == null) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, name() + " is not active: it has stopped");
        }
        return current.open(host);
    }

    void stop() {
        backend = null;
    }

    private static @Nullable String probe(Backend backend) {
        try {
            backend.probe();
            return null;
        } catch (ReactorException e) {
            return e.reason();
        } catch (RuntimeException | LinkageError e) {
            return "its probe failed with " + e;
        }
    }
}
