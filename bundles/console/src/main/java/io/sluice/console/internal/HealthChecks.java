package io.sluice.console.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.felix.hc.api.HealthCheck;
import org.apache.felix.hc.api.Result;
import org.apache.felix.hc.api.ResultLog;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** Publishes each {@link Check} as a Felix Health Check. {@link Integrations} enables it once that API is there. */
@Component(name = HealthChecks.NAME, enabled = false)
public final class HealthChecks {
    static final String NAME = "io.sluice.console.health";

    private final List<ServiceRegistration<?>> services = new ArrayList<>();

    /** Called by Declarative Services. */
    @Activate
    public HealthChecks(BundleContext context) {
        StatusReader reader = new StatusReader(List::of);
        for (Check check : Check.values()) {
            Map<String, Object> properties =
                    Map.of(HealthCheck.NAME, "Sluice " + check.label(), HealthCheck.TAGS, new String[] {
                        "sluice", "sluice-" + check.label()
                    });
            HealthCheck service = () -> result(check.run(reader));
            services.add(context.registerService(HealthCheck.class, service, FrameworkUtil.asDictionary(properties)));
        }
    }

    @Deactivate
    void deactivate() {
        services.forEach(ServiceRegistration::unregister);
    }

    private static Result result(List<Finding> findings) {
        ResultLog log = new ResultLog();
        for (Finding finding : findings) {
            Result.Status status = switch (finding.level()) {
                case OK -> Result.Status.OK;
                case WARN -> Result.Status.WARN;
                case CRITICAL -> Result.Status.CRITICAL;
            };
            log.add(new ResultLog.Entry(status, finding.message()));
        }
        return new Result(log);
    }
}
