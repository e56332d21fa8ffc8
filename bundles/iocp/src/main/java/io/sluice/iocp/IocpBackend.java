package io.sluice.iocp;

import io.sluice.api.Capabilities;
import io.sluice.api.Capabilities.Feature;
import io.sluice.spi.Backend;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import io.sluice.win32.Kernel;
import java.util.Optional;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** The default backend on Windows. */
@Component(service = Backend.class)
public final class IocpBackend implements Backend {
    private static final String NAME = "iocp";

    /** Creates the backend without touching native code. */
    public IocpBackend() {}

    /** Windows has no overlapped way to sync a file, so that goes to the pool. */
    @Override
    public Capabilities capabilities() {
        return new Capabilities(
                NAME,
                Capabilities.Model.COMPLETION,
                Set.of(Feature.STREAMS, Feature.SOCKET_READINESS, Feature.NATIVE_FILE_IO, Feature.OBJECT_WAIT));
    }

    @Override
    public void probe() {
        Kernel.system(NAME);
    }

    @Override
    public Optional<String> binding() {
        return Optional.of("JNA");
    }

    @Override
    public Driver open(DriverHost host) {
        return new IocpDriver(host, Kernel.system(NAME));
    }
}
