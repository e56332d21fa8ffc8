package io.sluice.core.osgi;

import static org.osgi.service.component.runtime.dto.ComponentConfigurationDTO.ACTIVE;
import static org.osgi.service.component.runtime.dto.ComponentConfigurationDTO.FAILED_ACTIVATION;

import io.sluice.api.ErrorCode;
import io.sluice.api.Reactors;
import io.sluice.internal.Log;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;

/**
 * Gives another try to components whose activation failed for lack of a backend, which Declarative Services never does
 * by itself. A component that is running is not touched. Safe from any thread.
 */
final class FailedConsumers {
    private static final Log LOG = new Log("io.sluice.core");

    private final ServiceComponentRuntime runtime;
    private final AtomicBoolean secondLookDue = new AtomicBoolean();

    FailedConsumers(ServiceComponentRuntime runtime) {
        this.runtime = runtime;
    }

    void backendsChanged() {
        secondLookDue.set(true);
        retry();
    }

    /** Catches an activation that had been refused, but had not yet ended, when the backend came. */
    void componentsChanged() {
        if (secondLookDue.getAndSet(false)) {
            retry();
        }
    }

    private void retry() {
        Bundle[] users = usersOfTheApi();
        // No bundle would mean every bundle.
        if (users.length > 0) {
            runtime.getComponentDescriptionDTOs(users).forEach(this::retry);
        }
    }

    private void retry(ComponentDescriptionDTO component) {
        Collection<ComponentConfigurationDTO> instances = runtime.getComponentConfigurationDTOs(component);
        if (instances.stream().noneMatch(FailedConsumers::lackedABackend)) {
            return;
        }
        if (instances.stream().anyMatch(instance -> instance.state == ACTIVE)) {
            LOG.warn("an instance of " + component.name + " failed for lack of a backend, and another try would stop"
                    + " those that run; change its configuration or restart " + component.bundle.symbolicName);
        } else {
            LOG.info(component.name + " failed for lack of a backend, and gets another try");
            runtime.disableComponent(component).onResolve(() -> runtime.enableComponent(component));
        }
    }

    private static boolean lackedABackend(ComponentConfigurationDTO instance) {
        return instance.state == FAILED_ACTIVATION
                && String.valueOf(instance.failure).contains(ErrorCode.UNSUPPORTED_PLATFORM.toString());
    }

    private static Bundle[] usersOfTheApi() {
        BundleWiring api = FrameworkUtil.getBundle(Reactors.class).adapt(BundleWiring.class);
        List<BundleWire> wires = api == null ? null : api.getProvidedWires(PackageNamespace.PACKAGE_NAMESPACE);
        return wires == null
                ? new Bundle[0]
                : wires.stream()
                        .map(wire -> wire.getRequirer().getBundle())
                        .distinct()
                        .toArray(Bundle[]::new);
    }
}
