package io.sluice.itests.compatibility;

import static org.junit.jupiter.api.Assertions.fail;

import io.sluice.itests.support.ShippedJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The packaged bundles keep the promises of the last release. */
class ReleasedApiIT {
    /** The packages that docs/plain-java.md gives to users. */
    private static final Set<String> DOCUMENTED = Set.of(
            "io.sluice.api",
            "io.sluice.config",
            "io.sluice.console",
            "io.sluice.console.jmx",
            "io.sluice.loop",
            "io.sluice.streams");

    private static StubJar released;
    private static StubJar current;

    @BeforeAll
    static void writeStubs() throws IOException {
        String listing = ApiListing.of(ShippedJars.bundles());
        Files.writeString(Path.of("target/current-api.txt"), listing);
        current = new StubJar(listing, Path.of("target/current-api.jar"));
        released = new StubJar(Files.readString(Path.of("released-api.txt")), Path.of("target/released-api.jar"));
    }

    @Test
    void everyBreakOfTheDocumentedApiIsAcceptedAndInTheChangelog() throws Exception {
        assertNone(AcceptedBreaks.problems(
                BreakingChanges.between(released, current, DOCUMENTED),
                Files.readString(Path.of("accepted-breaks.txt")),
                Files.readString(Path.of("../../CHANGELOG.md")),
                released.release()));
    }

    @Test
    void everyPackageVersionTellsHowThePackageChanged() throws Exception {
        assertNone(PackageVersions.problems(released, current));
    }

    private static void assertNone(List<String> problems) {
        if (!problems.isEmpty()) {
            fail("\n\n" + String.join("\n\n", problems) + "\n");
        }
    }
}
