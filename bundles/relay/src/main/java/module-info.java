/** A small gateway, configured through Config Admin. */
module io.sluice.relay {
    requires io.sluice.streams;
    requires jdk.net;
    requires static org.jspecify;
    requires static org.osgi.service.component;
    requires static org.osgi.service.component.annotations;
    requires static org.osgi.service.metatype.annotations;
    requires static osgi.core;
}
