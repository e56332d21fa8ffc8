package io.sluice.itests.modules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.itests.support.ChildProcess;
import io.sluice.itests.support.ShippedJars;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A user's program compiles and runs with the bundles and JNA alone. */
class PlainJavaIT {
    private static final String SOURCE = "../examples/src/main/java/io/sluice/examples/FirstReactor.java";
    private static final String MAIN = "io.sluice.examples.FirstReactor";

    private static String path;

    @BeforeAll
    static void compileAsAModuleThatRequiresOnlyTheApi(@TempDir Path folder) throws IOException {
        Path descriptor =
                Files.writeString(folder.resolve("module-info.java"), "module app { requires io.sluice.api; }");
        String classes = folder.resolve("classes").toString();
        StringWriter messages = new StringWriter();
        PrintWriter out = new PrintWriter(messages, true);

        int status = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(out, out, "-Xlint:all", "-p", ShippedJars.path(), "-d", classes, descriptor.toString(), SOURCE);

        assertThat(messages.toString()).isEmpty();
        assertThat(status).isZero();
        path = classes + File.pathSeparator + ShippedJars.path();
    }

    @Test
    void runsOnTheClassPath() throws Exception {
        assertThat(ChildProcess.runJava("--enable-native-access=ALL-UNNAMED", "-cp", path, MAIN))
                .containsExactly("hello");
    }

    @Test
    void runsOnTheModulePath() throws Exception {
        assertThat(ChildProcess.runJava("--enable-native-access=com.sun.jna", "-p", path, "-m", "app/" + MAIN))
                .containsExactly("hello");
    }

    /** Java 24 and later would warn of a module that calls C without leave, and that would be a line more. */
    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows is called through JNA alone")
    void theHotCallsUseJavaLangForeignWhereItIsAllowed(@TempDir Path folder) throws Exception {
        String program = Files.writeString(folder.resolve("Calls.java"), """
                class Calls {
                    public static void main(String[] none) {
                        io.sluice.api.Reactors.shared().backends().stream()
                                .filter(backend -> backend.name().equals("poll"))
                                .forEach(backend -> System.out.println(backend.reason()));
                    }
                }
                """).toString();
        String jna = "model=readiness calls=JNA";
        String best = Runtime.version().feature() >= 22 ? "model=readiness calls=java.lang.foreign" : jna;
        String modules = "--add-modules=io.sluice.api";

        assertThat(ChildProcess.runJava("--enable-native-access=ALL-UNNAMED", "-cp", path, program))
                .containsExactly(best);
        assertThat(ChildProcess.runJava(
                        "--enable-native-access=com.sun.jna,io.sluice.posix", modules, "-p", path, program))
                .containsExactly(best);
        assertThat(ChildProcess.runJava("--enable-native-access=com.sun.jna", modules, "-p", path, program))
                .containsExactly(jna);
    }

    @Test
    void runsInAnImageLinkedAsTheManualSays(@TempDir Path folder) throws Exception {
        Path image = folder.resolve("my image");
        int status = ToolProvider.findFirst("jlink")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "-p",
                        path,
                        "--output",
                        image.toString(),
                        "--add-modules=app,io.sluice.core,io.sluice.blocking,io.sluice."
                                + (OS.LINUX.isCurrentOs() ? "epoll" : OS.WINDOWS.isCurrentOs() ? "iocp" : "kqueue"),
                        "--add-options= --enable-native-access=com.sun.jna,io.sluice.posix");
        assertThat(status).isZero();

        try (ChildProcess app =
                new ChildProcess(new ProcessBuilder(image.resolve("bin/java").toString(), "-m", "app/" + MAIN))) {
            assertThat(app.awaitExit()).isZero();
            assertThat(app.output()).containsExactly("hello");
        }
    }

    @Test
    void allModulesResolveTogether() throws Exception {
        assertThat(ChildProcess.runJava(
                        "--enable-native-access=com.sun.jna",
                        "--add-modules=ALL-MODULE-PATH",
                        "-p",
                        path,
                        "-m",
                        "app/" + MAIN))
                .containsExactly("hello");
    }
}
