package io.sluice.itests.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Planted changes go the whole way: from source to a bundle, a listing, stubs and the two tools. */
class ComparisonIT {
    private static final String PACKAGE = "io.sluice.sample";

    @TempDir
    Path folder;

    @Test
    void findsWhatNoLongerCompilesOrLinks() throws Exception {
        StubJar released = stubs("0.1.0", """
                public static final String NAME = "a b";
                public int field;
                public enum Color { RED, GREEN }
                public interface Callback {}
                public interface Closed {}
                public interface Marked {}
                @ProviderType public interface Service { void removed(); }
                public static class Open {}
                public static class Gone { public void call() {} }
                public static final class Orphan extends Gone {}
                public static class Hidden { public void kept() {} public void lost() {} }
                public static final class Leaf extends Hidden implements Cloneable {}
                static class Base { public void inherited() {} }
                public static final class Derived extends Base {}
                public void removed(int count, String name) {}
                public void narrowed() {}
                public int widened() { return 0; }
                public java.util.List<String> generic() { return null; }
                public void throwing() {}
                """);
        StubJar current = stubs("1.0.0", """
                public static final String NAME = "a c";
                public enum Color { RED }
                public interface Callback { void added(); }
                public sealed interface Closed { final class Only implements Closed {} }
                @ProviderType public interface Marked {}
                @ProviderType public interface Service {}
                public static final class Open {}
                public static final class Orphan {}
                static class Hidden { public void kept() {} }
                public static final class Leaf extends Hidden {}
                static class Base {}
                public static final class Derived extends Base {}
                protected void narrowed() {}
                public long widened() { return 0; }
                public java.util.List<Integer> generic() { return null; }
                public void throwing() throws java.io.IOException {}
                """);

        assertThat(BreakingChanges.between(released, current, Set.of(PACKAGE)).keySet())
                .map(change -> change.replace(PACKAGE + ".", ""))
                .containsExactly(
                        "java.annotation.added Api.Closed",
                        "java.annotation.added Api.Marked",
                        "java.class.noLongerImplementsInterface Api.Leaf",
                        "java.class.nowFinal Api.Open",
                        "java.class.removed Api.Gone",
                        "java.class.visibilityReduced Api.Hidden",
                        "java.field.constantValueChanged Api#NAME",
                        "java.field.removed Api#field",
                        "java.field.removed Api.Color#GREEN",
                        "java.method.addedToInterface Api.Callback#added()",
                        "java.method.exception.checkedAdded Api#throwing()",
                        "java.method.removed Api#removed(int,java.lang.String)",
                        "java.method.removed Api.Derived#inherited()",
                        "java.method.removed Api.Leaf#lost()",
                        "java.method.removed Api.Orphan#call()",
                        "java.method.removed Api.Service#removed()",
                        "java.method.returnTypeChanged Api#widened()",
                        "java.method.returnTypeTypeParametersChanged Api#generic()",
                        "java.method.visibilityReduced Api#narrowed()");
        assertThat(BreakingChanges.between(released, current, Set.of("io.sluice.other")))
                .isEmpty();
    }

    @Test
    void allowsWhatNoProgramCanNotice() throws Exception {
        StubJar released = stubs("0.1.0", """
                public enum Color { RED }
                public interface Callback {}
                @ProviderType public interface Service {}
                public sealed interface Closed { final class Only implements Closed {} }
                public static class Made { Made() {} public void call() {} }
                static class Base { public void inherited() {} }
                public static final class Derived extends Base {}
                public static final class Moved { public void up() {} public String toString() { return ""; } }
                """);
        StubJar current = stubs("0.2.0", """
                public enum Color { RED, GREEN }
                public interface Callback { default void added() {} }
                @ProviderType public interface Service { void added(); }
                public sealed interface Closed { void added(); final class Only implements Closed { public void added() {} } }
                public static final class Made { Made() {} public final void call() {} }
                static class Renamed { public void inherited() {} public void up() {} }
                public static final class Derived extends Renamed {}
                public static final class Moved extends Renamed {}
                public void added() {}
                """);

        assertThat(BreakingChanges.between(released, current, Set.of(PACKAGE))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            public void a() {}                  | ''                                            | 0.9.0 | 1.0.0
            public interface A {}               | ''                                            | 0.9.0 | 1.0.0
            public interface A {}               | public interface A { void b(); }              | 0.9.0 | 1.0.0
            @ProviderType public interface A {} | @ProviderType public interface A { void b(); } | 0.1.1 | 0.2.0
            ''                                  | public interface A {}                         | 0.1.0 | 0.2.0
            ''                                  | private void a() {}                           | 0.0.9 | 0.1.0
            """)
    void asksForTheLowestVersionThatOsgiAllows(String before, String after, String tooLow, String needed)
            throws Exception {
        StubJar released = stubs("0.1.0", before);

        assertThat(PackageVersions.problems(released, stubs(tooLow, after)))
                .singleElement()
                .asString()
                .contains(PACKAGE, "@Version(\"" + needed + "\")");
        assertThat(PackageVersions.problems(released, stubs(needed, after))).isEmpty();
    }

    /** Returns the stubs of a package whose one top-level class has these members. */
    private StubJar stubs(String version, String members) throws IOException {
        Path work = Files.createTempDirectory(folder, version);
        Path source = Files.writeString(
                work.resolve("Api.java"),
                "package " + PACKAGE + "; import org.osgi.annotation.versioning.*; public class Api {" + members + "}");
        Path manifest = Files.writeString(
                work.resolve("manifest"),
                "Bundle-Version: 1\nExport-Package: " + PACKAGE + ";version=" + version + "\n");
        Path bundle = work.resolve("bundle.jar");
        run("javac", "-proc:none", "--release", "17", "-d", work.toString(), source.toString());
        run("jar", "cfm", bundle.toString(), manifest.toString(), "-C", work.toString(), "io");
        return new StubJar(ApiListing.of(List.of(bundle)), work.resolve("stubs.jar"));
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .as(tool)
                .isZero();
    }
}
