/** Reactor threads, wakers and the loop executor. */
module io.sluice.loop {
    requires transitive io.sluice.api;
    requires static org.jspecify;
    requires static org.osgi.annotation.bundle;
    requires static org.osgi.annotation.versioning;
    requires static org.osgi.service.component;
    requires static org.osgi.service.component.annotations;
    requires static osgi.core;

    exports io.sluice.loop;
    exports io.sluice.loop.memory to
            io.sluice.streams;
}
