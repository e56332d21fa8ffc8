package io.sluice.poll;

import io.sluice.api.Capabilities;
import io.sluice.posix.ReadinessDriver;
import io.sluice.posix.sys.HotCalls;
import io.sluice.posix.sys.NativeAccess;
import io.sluice.spi.Backend;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** The backend that needs least from a kernel. Each wait costs time for every registration, so it must be named. */
@Component(service = Backend.class)
public final class PollBackend implements Backend {

    /** Creates the backend without touching native code. */
    public PollBackend() {}

    @Override
    public Capabilities capabilities() {
        return ReadinessDriver.capabilities("poll");
    }

    @Override
    public void probe() {
        NativeAccess.require();
    }

    @Override
    public Optional<String> binding() {
        return Optional.of(HotCalls.binding());
    }

    @Override
    public Driver open(DriverHost host) {
        return new ReadinessDriver(host, PollPoller::new);
    }
}
