/** The Windows system calls, the completion port and its OVERLAPPED storage. */
@SuppressWarnings("module") // The digits are part of the name of the API, not a version.
module io.sluice.win32 {
    requires transitive io.sluice.api;
    requires com.sun.jna;
    requires static org.jspecify;
    requires static org.osgi.annotation.bundle;
    requires static org.osgi.annotation.versioning;
    requires static org.osgi.service.component.annotations;

    exports io.sluice.win32;

    provides io.sluice.spi.Platform with
            io.sluice.win32.platform.WindowsPlatform;
}
