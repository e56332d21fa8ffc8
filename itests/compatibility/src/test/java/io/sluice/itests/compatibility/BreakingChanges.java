package io.sluice.itests.compatibility;

import static java.util.stream.Collectors.toSet;

import com.sun.jna.Pointer;
import io.sluice.itests.compatibility.BreakReporter.Break;
import java.io.File;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.osgi.annotation.versioning.ProviderType;
import org.revapi.API;
import org.revapi.AnalysisContext;
import org.revapi.AnalysisResult;
import org.revapi.Revapi;
import org.revapi.base.FileArchive;
import org.revapi.java.JavaApiAnalyzer;

/** Finds, with Revapi, the changes after which a program no longer compiles or links. */
final class BreakingChanges {
    private static final Set<String> WITHDRAWALS = Set.of("java.class.removed", "java.class.visibilityReduced");

    private BreakingChanges() {}

    /** Returns each break in the packages, as "KIND ELEMENT", with a description of it. */
    static Map<String, String> between(StubJar released, StubJar current, Set<String> packages) throws Exception {
        Predicate<String> undocumented = type -> !packages.contains(type.substring(0, type.lastIndexOf('.')));
        List<Break> withdrawals = compare(released, current).stream()
                .filter(found -> WITHDRAWALS.contains(found.kind()))
                .toList();
        Set<String> withdrawn = withdrawals.stream().map(Break::type).collect(toSet());

        // Revapi checks a member only in the public type that declares it. With the withdrawn and undocumented types
        // hidden, it checks their members in each subtype, where programs still call them.
        List<Break> others = compare(released.hiding(undocumented.or(withdrawn::contains)), current);

        Map<String, String> breaks = new TreeMap<>();
        Stream.concat(withdrawals.stream(), others.stream().filter(found -> !withdrawn.contains(found.type())))
                .filter(found -> !undocumented.test(found.type()))
                .forEach(found -> breaks.put(found.kind() + " " + found.element(), found.description()));
        return breaks;
    }

    @SuppressWarnings("try") // Revapi declares close() to throw Exception.
    private static List<Break> compare(StubJar released, StubJar current) throws Exception {
        Revapi revapi = Revapi.builder()
                .withAnalyzers(JavaApiAnalyzer.class)
                .withReporters(BreakReporter.class)
                .build();
        AnalysisContext context = AnalysisContext.builder(revapi)
                .withOldAPI(api(released))
                .withNewAPI(api(current))
                .build();
        try (AnalysisResult result = revapi.analyze(context)) {
            result.throwIfFailed();
            return result.getExtensions()
                    .getFirstExtension(BreakReporter.class, null)
                    .breaks();
        }
    }

    private static API api(StubJar stubs) throws URISyntaxException {
        return API.of(new FileArchive(stubs.file()))
                .supportedBy(jarOf(Pointer.class), jarOf(ProviderType.class))
                .build();
    }

    private static FileArchive jarOf(Class<?> type) throws URISyntaxException {
        return new FileArchive(new File(
                type.getProtectionDomain().getCodeSource().getLocation().toURI()));
    }
}
