package io.sluice.relay;

import io.sluice.api.ReactorException;
import io.sluice.config.Config;
import io.sluice.streams.PortBusyException;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import io.sluice.streams.SerialSettings.FlowControl;
import io.sluice.streams.SerialSettings.Parity;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * {@code serial:PATH?baud=115200}. The port is open while it has a client, and serves one at a time.
 *
 * @param quiet for how long the line must be quiet after an answer before a waiting client gets the port
 */
record SerialEndpoint(String name, SerialSettings settings, Duration quiet) implements Target {
    static final String ALLOWED = "serial:PATH?baud=9600&dataBits=8&parity=none&stopBits=1&flowControl=none";

    static final int DEFAULT_QUIET_MILLIS = 100;
    static final int MIN_QUIET_MILLIS = 10;
    static final int MAX_QUIET_MILLIS = 1_000;

    /** A client cannot be told of a damaged byte, and its protocol finds it. */
    private static final SerialSettings DEFAULTS = SerialSettings.of(9600).withParityChecked(false);

    /** How long a client waits for the port: enough for the last client's session to fall quiet and end. */
    private static final Duration WAIT = Duration.ofSeconds(3);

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
        return new SerialEndpoint(name, settings, Duration.ofMillis(DEFAULT_QUIET_MILLIS));
    }

    /** Returns a copy with the {@code quietMillis} key. */
    SerialEndpoint with(Config config) {
        return new SerialEndpoint(name, settings, Duration.ofMillis(quietMillis(config)));
    }

    static int quietMillis(Config config) {
        return config.integer("quietMillis", MIN_QUIET_MILLIS, MAX_QUIET_MILLIS, DEFAULT_QUIET_MILLIS);
    }

    @Override
    public void open(Session session) {
        long deadlineNanos = System.nanoTime() + WAIT.toNanos();
        AtomicBoolean hasTurn = new AtomicBoolean();
        session.after(WAIT, () -> {
            if (!hasTurn.get()) {
                session.fail(new PortBusyException(name));
            }
        });
        session.relay.ports.join(name, session, () -> {
            hasTurn.set(true);
            attempt(session, deadlineNanos);
        });
    }

    @Override
    public String toString() {
        return "serial:" + name + "?baud=" + settings.baud()
                + option("dataBits", settings.dataBits(), DEFAULTS.dataBits())
                + option("parity", settings.parity(), DEFAULTS.parity())
                + option("stopBits", settings.stopBits(), DEFAULTS.stopBits())
                + option("flowControl", settings.flowControl(), DEFAULTS.flowControl());
    }

    /** Another relay or process may have the port, and does not tell when it frees it. */
    private void attempt(Session session, long deadlineNanos) {
        SerialPort.openAsync(session.loop(), name, settings, Session.CONNECT_TIMEOUT, (port, failure) -> {
            Runnable again = () -> attempt(session, deadlineNanos);
            if (port != null) {
                session.own(port, port::closeAsync);
                new SerialBridge(session, port, this).start();
            } else if (failure instanceof PortBusyException && deadlineNanos - System.nanoTime() > 0) {
                session.after(Delay.RETRY, again);
            } else if (!session.retries(failure, again)) {
                session.fail(failure);
            }
        });
    }

    private static SerialSettings with(SerialSettings old, String key, String value) {
        try {
            return switch (key) {
                case "baud" ->
                    new SerialSettings(
                            Integer.parseInt(value),
                            old.dataBits(),
                            old.parity(),
                            old.stopBits(),
                            old.flowControl(),
                            old.parityChecked());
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
