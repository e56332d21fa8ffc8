package io.sluice.iouring;

import io.sluice.api.Capabilities;
import io.sluice.api.Capabilities.Feature;
import io.sluice.posix.sys.HotCalls;
import io.sluice.posix.sys.NativeAccess;
import io.sluice.spi.Backend;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import java.util.Optional;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** The completion backend of Linux. It serves only reactors and configurations that name it. */
@Component(service = Backend.class)
public final class IoUringBackend implements Backend {

    /** Creates the backend without touching native code. */
    public IoUringBackend() {}

    @Override
    public Capabilities capabilities() {
        return new Capabilities(
                "io_uring",
                Capabilities.Model.COMPLETION,
                Set.of(
                        Feature.STREAMS,
                        Feature.READINESS,
                        Feature.SOCKET_READINESS,
                        Feature.NATIVE_FILE_IO,
                        Feature.NATIVE_FILE_SYNC));
    }

    @Override
    public void probe() {
        NativeAccess.require("io_uring", "linux");
        RingFactory.ofThisKernel().probe();
    }

    @Override
    public Optional<String> binding() {
        return Optional.of(HotCalls.binding());
    }

    @Override
    public Driver open(DriverHost host) {
        return new RingDriver(host, RingFactory.ofThisKernel().open(host.capacity()));
    }
}
