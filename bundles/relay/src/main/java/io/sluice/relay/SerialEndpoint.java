package io.sluice.relay;

import io.sluice.api.ReactorException;
import io.sluice.loop.EventLoop;
import io.sluice.streams.PortBusyException;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import io.sluice.streams.SerialSettings.FlowControl;
import io.sluice.streams.SerialSettings.Parity;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** {@code serial:PATH?baud=115200}. The port is open while it has a client, and serves one at a time. */
record SerialEndpoint(String name, SerialSettings settings) implements Target {
    static final String ALLOWED = "serial:PATH?baud=9600&dataBits=8&parity=none&stopBits=1&flowControl=none";

    private static final SerialSettings DEFAULTS = SerialSettings.of(9600);

    /** With the pauses between them, long enough for the last client's session to fall quiet and end. */
    private static final int ATTEMPTS = 12;

    /** Parses {@code PATH} and its options, or throws {@link IllegalArgumentException}. */
    static SerialEndpoint parse(String text) {
        String[] parts = text.split("\\?", 2);
        String name = parts[0].strip();
        // A comma or an equals sign is an option that lacks its question mark.
        if (name.isEmpty() || name.matches("(?s)[~\"'].*|.*[,=#\0].*")) {
            throw new IllegalArgumentException(text);
        }
        SerialSettings settings = DEFAULTS;
        Set<String> seen = new HashSet<>();
        for (String option : parts.length > 1 ? parts[1].split("&", -1) : new String[0]) {
            String[] pair = option.split("=", 2);
            if (pair.length < 2 || !seen.add(plain(pair[0]))) {
                throw new IllegalArgumentException(text);
            }
            settings = with(settings, plain(pair[0]), pair[1].strip());
        }
        return new SerialEndpoint(name, settings);
    }

    @Override
    public void open(Session session) {
        attempt(session, ATTEMPTS);
    }

    @Override
    public String toString() {
        return "serial:" + name + "?baud=" + settings.baud()
                + option("dataBits", settings.dataBits(), DEFAULTS.dataBits())
                + option("parity", settings.parity(), DEFAULTS.parity())
                + option("stopBits", settings.stopBits(), DEFAULTS.stopBits())
                + option("flowControl", settings.flowControl(), DEFAULTS.flowControl());
    }

    private void attempt(Session session, int left) {
        EventLoop loop = session.loop();
        SerialPort.openAsync(loop, name, settings, Session.CONNECT_TIMEOUT, (port, failure) -> {
            if (port != null) {
                session.own(port);
                new SerialBridge(session, port).start();
            } else if (failure instanceof PortBusyException && left > 1) {
                Retry.afterPause(loop, () -> session.guarded(() -> attempt(session, left - 1)), session::close);
            } else {
                session.fail(failure);
            }
        });
    }

    private static SerialSettings with(SerialSettings old, String key, String value) {
        try {
            return switch (key) {
                case "baud" ->
                    new SerialSettings(
                            Integer.parseInt(value), old.dataBits(), old.parity(), old.stopBits(), old.flowControl());
                case "databits" -> old.withDataBits(Integer.parseInt(value));
                case "parity" -> old.withParity(choose(Parity.values(), value));
                case "stopbits" -> old.withStopBits(Integer.parseInt(value));
                case "flowcontrol" -> old.withFlowControl(choose(FlowControl.values(), value));
                default -> throw new IllegalArgumentException(key);
            };
        } catch (ReactorException outOfRange) {
            throw new IllegalArgumentException(outOfRange);
        }
    }

    private static <E extends Enum<E>> E choose(E[] choices, String value) {
        return Arrays.stream(choices)
                .filter(choice -> plain(choice.name()).equals(plain(value)))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(value));
    }

    private static String plain(String word) {
        return word.strip().replaceAll("[-_/]", "").toLowerCase(Locale.ROOT);
    }

    private static String option(String key, Object value, Object usual) {
        return value.equals(usual)
                ? ""
                : "&" + key + "=" + value.toString().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
