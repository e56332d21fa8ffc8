package io.sluice.kqueue;

import io.sluice.api.Capabilities;
import io.sluice.posix.ReadinessDriver;
import io.sluice.posix.sys.HotCalls;
import io.sluice.posix.sys.Kqueues;
import io.sluice.spi.Backend;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** The default backend on macOS and FreeBSD. */
@Component(service = Backend.class)
public final class KqueueBackend implements Backend {

    /** Creates the backend without touching native code. */
    public KqueueBackend() {}

    @Override
    public Capabilities capabilities() {
        return ReadinessDriver.capabilities("kqueue");
    }

    @Override
    public void probe() {
        Kqueues.ofThisSystem();
    }

    @Override
    public Optional<String> binding() {
        return Optional.of(HotCalls.binding());
    }

    @Override
    public Driver open(DriverHost host) {
        return new ReadinessDriver(host, () -> new KqueuePoller(Kqueues.ofThisSystem(), host.capacity()));
    }
}
