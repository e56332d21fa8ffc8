/** The POSIX system calls, and reads and writes on top of readiness. */
module io.sluice.posix {
    requires transitive io.sluice.api;
    requires com.sun.jna;
    requires static org.jspecify;
    requires static org.osgi.annotation.bundle;
    requires static org.osgi.annotation.versioning;
    requires static org.osgi.service.component.annotations;

    exports io.sluice.posix;
    exports io.sluice.posix.sys;

    provides io.sluice.spi.Platform with
            io.sluice.posix.platform.PosixPlatform;
}
