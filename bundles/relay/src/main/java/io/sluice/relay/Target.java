package io.sluice.relay;

import io.sluice.config.Config;
import java.util.List;

/** What a relay connects each client to. */
interface Target {
    String ALLOWED = "echo, tcp:HOST:PORT, unix:PATH, " + SerialEndpoint.ALLOWED + " or " + ExecEndpoint.ALLOWED;

    /** Parses the {@code target} key, or throws {@link IllegalArgumentException}. */
    static Target parse(String text) {
        Endpoint endpoint = Endpoint.parse(text);
        if (endpoint.equals(new Endpoint("echo", ""))) {
            return new Echo();
        }
        return switch (endpoint.scheme()) {
            case "tcp" -> TcpEndpoint.parse(endpoint.rest(), 1);
            case "unix" -> UnixEndpoint.parse(endpoint.rest());
            case "serial" -> SerialEndpoint.parse(endpoint.rest());
            case "exec" -> ExecEndpoint.parse(endpoint.rest());
            default -> throw new IllegalArgumentException(text);
        };
    }

    /** Reads the {@code target} key, and those that belong to a program or a serial port. */
    static Target read(Config config) {
        Target target = config.value("target", ALLOWED, Target::parse);
        // A management console fills the defaults in, whatever the target.
        if (target instanceof SerialEndpoint serial) {
            target = serial.with(config);
        } else if (SerialEndpoint.quietMillis(config) != SerialEndpoint.DEFAULT_QUIET_MILLIS) {
            throw config.refuse("quietMillis", "it only with a serial: target");
        }
        if (target instanceof ExecEndpoint exec) {
            return exec.with(config);
        }
        if (!config.list("args", List.of()).isEmpty()) {
            throw config.refuse("args", "it only with an exec: target");
        }
        if (ExecEndpoint.graceMillis(config) != ExecEndpoint.DEFAULT_GRACE_MILLIS) {
            throw config.refuse("graceMillis", "it only with an exec: target");
        }
        return target;
    }

    /** Opens the far side, on the client's loop, and then starts the copying or calls {@link Session#fail}. */
    void open(Session session);

    /** Sends each client its own bytes. */
    record Echo() implements Target {
        @Override
        public void open(Session session) {
            SocketBridge.join(session, session.client());
        }

        @Override
        public String toString() {
            return "echo";
        }
    }
}
