package io.sluice.core.osgi;

import io.sluice.core.Engine;
import io.sluice.core.ReactorScope;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;

/**
 * Closes what a bundle opened through a backend's service when that bundle stops. The release of the service cannot be
 * the signal: that also happens when the backend stops, and a reactor outlives its backend.
 */
final class BundleScopes implements SynchronousBundleListener {
    private final Engine engine;
    private final Map<Bundle, ReactorScope> scopes = new ConcurrentHashMap<>();

    BundleScopes(Engine engine) {
        this.engine = engine;
    }

    ReactorScope of(Bundle user) {
        String name = ReactorsPublisher.nameOf(user);
        return scopes.computeIfAbsent(user, bundle -> engine.scope(name));
    }

    @Override
    public void bundleChanged(BundleEvent event) {
        ReactorScope scope = event.getType() == BundleEvent.STOPPED ? scopes.remove(event.getBundle()) : null;
        if (scope != null) {
            scope.close();
        }
    }
}
