package io.sluice.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.config.Config;
import io.sluice.config.ConfigException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RelaySettingsTest {
    @Test
    void onlyProgramsAreLimitedByDefault() {
        assertThat(read("exec:cat", Map.of()).limits().maxClients()).isEqualTo(256);
        assertThat(read("echo", Map.of()).limits().maxClients()).isEqualTo(Integer.MAX_VALUE);
        assertThat(read("exec:cat", Map.of()).limits().idle()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "maxClients, idleMillis, quietMillis",
        "MAXCLIENTS, IdleMillis, quietmillis",
        "max_clients, idle-millis, Quiet_Millis"
    })
    void aKeyMayBeTypedLoosely(String maxClients, String idle, String quiet) {
        RelaySettings settings = read("serial:COM3", Map.of(maxClients, " 7 ", idle, 60_000L, quiet, "\"20\""));

        assertThat(settings.limits().maxClients()).isEqualTo(7);
        assertThat(settings.limits().idle()).isEqualTo(Duration.ofMinutes(1));
        assertThat(((SerialEndpoint) settings.target()).quiet()).isEqualTo(Duration.ofMillis(20));
    }

    @ParameterizedTest
    @CsvSource({
        "maxClients, 0, from 1 to",
        "maxClients, -1, from 1 to",
        "maxClients, many, from 1 to",
        "maxClients, 2147483648, from 1 to",
        "idleMillis, 30, 0 for no limit",
        "idleMillis, -1, 0 for no limit",
        "idleMillis, 30s, 0 for no limit",
        "idleMillis, 500 # a comment, 0 for no limit",
        "quietMillis, 9, from 10 to 1000",
        "quietMillis, 1001, from 10 to 1000",
        "quietMillis, 0.5, from 10 to 1000",
        "idleTimeout, 500, idleMillis"
    })
    void aBadValueOrKeyIsRefusedWithWhatIsAllowed(String key, String value, String allowed) {
        assertThatThrownBy(() -> read("serial:COM3", Map.of(key, value)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(key, allowed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo", "exec:cat"})
    void aQuietTimeBelongsToASerialPort(String target) {
        assertThatThrownBy(() -> read(target, Map.of("quietMillis", "50")))
                .hasMessageContaining("only with a serial: target");
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo", "exec:cat", "serial:COM3"})
    void metatypeHasEveryKeyAndItsDefaultsChangeNothing(String target) {
        Method[] attributes = RelayConfiguration.class.getDeclaredMethods();
        Map<String, Object> defaults = new HashMap<>();
        for (Method attribute : attributes) {
            defaults.compute(attribute.getName(), (key, none) -> attribute.getDefaultValue());
        }

        assertThat(attributes).extracting(Method::getName).hasSameElementsAs(RelaySettings.KEYS);
        assertThat(read(target, defaults)).isEqualTo(read(target, Map.of()));
    }

    private static RelaySettings read(String target, Map<String, ?> more) {
        Map<String, Object> keys = new HashMap<>(more);
        keys.putAll(Map.of("listen", "tcp:127.0.0.1:0", "target", target));
        return RelaySettings.read(Config.of("test", keys, RelaySettings.KEYS));
    }
}
