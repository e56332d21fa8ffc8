/** Sluice's public contract and the interfaces that backends and platforms implement. */
module io.sluice.api {
    requires static java.management;
    requires static org.jspecify;
    requires static org.osgi.annotation.bundle;
    requires static org.osgi.annotation.versioning;
    requires static osgi.core;

    exports io.sluice.api;
    exports io.sluice.config;
    exports io.sluice.platform;
    exports io.sluice.spi;
    exports io.sluice.internal to
            io.sluice.blocking,
            io.sluice.console,
            io.sluice.core,
            io.sluice.epoll,
            io.sluice.iocp,
            io.sluice.iouring,
            io.sluice.kqueue,
            io.sluice.loop,
            io.sluice.poll,
            io.sluice.posix,
            io.sluice.relay,
            io.sluice.streams,
            io.sluice.win32;

    uses io.sluice.api.Reactors;
    uses io.sluice.spi.Backend;
    uses io.sluice.spi.Platform;
    uses io.sluice.spi.PoolProvider;
}
