package io.sluice.kqueue;

import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.posix.ReadinessDriver;
import io.sluice.posix.sys.Kqueues;
import io.sluice.spi.Backend;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import java.util.Map;
import java.util.function.Supplier;

/** The real kqueue poller on Linux, over whichever stand-in for a BSD kernel {@code sluice.backend} names. */
public final class StandInBackend implements Backend {
    private static final Map<String, Supplier<Kqueues>> STAND_INS = Map.of(
            "macosx-double", () -> new KeventDouble(Flavor.MACOSX),
            "freebsd-double", () -> new KeventDouble(Flavor.FREEBSD),
            "libkqueue", () -> new Libkqueue());

    private static final String NAME = System.getProperty("sluice.backend", "");

    private static Kqueues kernel;

    /** Tells whether this run plays a BSD kernel on Linux. */
    public static boolean isUnderTest() {
        return STAND_INS.containsKey(NAME);
    }

    /** Returns the kernel under test, which on macOS and FreeBSD is the real one. */
    public static synchronized Kqueues kernel() {
        if (kernel == null) {
            kernel = STAND_INS.getOrDefault(NAME, Kqueues::ofThisSystem).get();
        }
        return kernel;
    }

    @Override
    public Capabilities capabilities() {
        return ReadinessDriver.capabilities(isUnderTest() ? NAME : "kqueue-stand-in");
    }

    @Override
    public void probe() {
        if (!isUnderTest()) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, "sluice.backend names no stand-in for kqueue");
        }
    }

    @Override
    public Driver open(DriverHost host) {
        return new ReadinessDriver(host, () -> new KqueuePoller(kernel(), host.capacity()));
    }
}
