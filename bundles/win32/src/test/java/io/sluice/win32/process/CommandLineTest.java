package io.sluice.win32.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.platform.Processes.Launch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CommandLineTest {
    @Test
    void backslashesAreDoubledOnlyBeforeAQuote() {
        assertThat(CommandLine.join(List.of("C:/a b/p", "x\\y\\", "", "a b\\", "a\\\"b", "*")))
                .isEqualTo("\"C:\\a b\\p\" x\\y\\ \"\" \"a b\\\\\" \"a\\\\\\\"b\" \"*\"");
        assertThatThrownBy(() -> CommandLine.join(List.of("\"p\""))).hasMessageContaining("unquoted");
    }

    @Test
    void variablesAreCaseBlindAndSortedInUpperCase() {
        Map<String, Optional<String>> changes = Map.of("PATH", Optional.of("new"), "gone", Optional.empty());
        Map<String, String> inherited = Map.of("Path", "old", "GONE", "1", "_x", "2", "SYSTEMROOT", "C:");

        assertThat(block(true, changes, inherited)).isEqualTo("Path=new|SYSTEMROOT=C:|_x=2|||");
        assertThat(block(false, Map.of(), inherited)).isEqualTo("SYSTEMROOT=C:|||");
    }

    private static String block(boolean inherits, Map<String, Optional<String>> changes, Map<String, String> own) {
        Launch launch = new Launch(List.of("p"), inherits, changes, null, List.of(), null, false);
        return new String(CommandLine.block(CommandLine.environment(launch, own))).replace('\0', '|');
    }
}
