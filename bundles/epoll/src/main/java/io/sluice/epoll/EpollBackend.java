package io.sluice.epoll;

import io.sluice.api.Capabilities;
import io.sluice.posix.ReadinessDriver;
import io.sluice.posix.sys.HotCalls;
import io.sluice.posix.sys.NativeAccess;
import io.sluice.spi.Backend;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** The default backend on Linux. */
@Component(service = Backend.class)
public final class EpollBackend implements Backend {

    /** Creates the backend without touching native code. */
    public EpollBackend() {}

    @Override
    public Capabilities capabilities() {
        return ReadinessDriver.capabilities("epoll");
    }

    @Override
    public void probe() {
        NativeAccess.require("epoll", "linux");
        EpollPoller.probe();
    }

    @Override
    public Optional<String> binding() {
        return Optional.of(HotCalls.binding());
    }

    @Override
    public Driver open(DriverHost host) {
        return new ReadinessDriver(host, () -> new EpollPoller(host.capacity()));
    }
}
