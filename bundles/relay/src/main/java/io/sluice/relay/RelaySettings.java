package io.sluice.relay;

import io.sluice.config.Config;
import java.io.IOException;
import java.util.List;

/** One relay's configuration, once it has been read. */
record RelaySettings(Entrance entrance, Target target, Limits limits) {
    static final List<String> KEYS =
            List.of("listen", "target", "args", "graceMillis", "quietMillis", "maxClients", "idleMillis");

    static RelaySettings read(Config config) {
        Entrance entrance = config.value("listen", Entrance.ALLOWED, Entrance::parse);
        Target target = Target.read(config);
        return new RelaySettings(entrance, target, Limits.read(config, target));
    }

    /** Returns these settings with the entrance's name looked up, which may block. */
    RelaySettings resolved() throws IOException {
        return new RelaySettings(entrance.resolve(), target, limits);
    }
}
