package io.sluice.itests.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AcceptedBreaksTest {
    private static final String BREAK = "java.method.removed io.sluice.api.Sample#call(int)";
    private static final String CHANGELOG = """
            ## 0.2.0 (not yet released)
            ### Upgrading
            - **`call` is gone.** Use `other`.
            ### Library
            - **In another part.** Text.
            ## 0.1.0
            ### Upgrading
            - **Released already.** Text.
            """;

    @Test
    void aListedBreakWithItsEntryPasses() {
        assertThat(problems("# A comment\n\n" + BREAK + " | `call` is gone")).isEmpty();
    }

    @Test
    void anUnlistedBreakGivesTheLineToAdd() {
        assertThat(problems("")).singleElement().asString().contains(BREAK + " | TITLE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Nowhere", "In another part", "Released already"})
    void theEntryMustBeUnderUpgradingInANewerVersion(String title) {
        assertThat(problems(BREAK + " | " + title)).singleElement().asString().contains("- **" + title + ".**");
    }

    @Test
    void aLineThatMatchesNoBreakFails() {
        assertThat(AcceptedBreaks.problems(Map.of(), BREAK + " | `call` is gone", CHANGELOG, "0.1.0"))
                .singleElement()
                .asString()
                .startsWith("Delete");
    }

    @Test
    void aLineWithoutATitleFails() {
        assertThat(problems(BREAK)).first().asString().contains("KIND ELEMENT | TITLE");
    }

    @Test
    void theReleaseNeedsItsHeading() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AcceptedBreaks.problems(Map.of(), "", CHANGELOG, "0.0.1"))
                .withMessageContaining("## 0.0.1");
    }

    private static List<String> problems(String accepted) {
        return AcceptedBreaks.problems(Map.of(BREAK, "Method was removed."), accepted, CHANGELOG, "0.1.0");
    }
}
