package io.sluice.contract.descriptors;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.start;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.support.BackendUnderTest;
import io.sluice.loop.EventLoop;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.Command;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@link StandardUser} in a JVM of its own, with each kind of thing as its standard streams. */
class StandardStreamsTest {
    private static final String END_OF_INPUT = "\u0004";

    @TempDir
    Path folder;

    private Process child;
    private BufferedReader report;

    @AfterEach
    void endTheChild() {
        if (child != null) {
            join(child.destroyForcibly().onExit());
        }
    }

    @Test
    @Tag("posix")
    void aTerminalThatHasBeenReadStillTakesEveryPrintedLine() throws IOException {
        try (EventLoop loop = EventLoop.open(BackendUnderTest.open(16)).start();
                ChildProcess user = ChildProcess.start(
                        loop, Command.of(command("descriptor", "copyPosix")).terminal(80, 24))) {
            OutputStream keys = user.terminal().outputStream(BOUND);
            BufferedReader screen =
                    new BufferedReader(new InputStreamReader(user.terminal().inputStream(BOUND), UTF_8));
            keys.write("go\n".getBytes(UTF_8));

            int printed = 0;
            String line = screen.readLine();
            for (; line != null && !line.contains("flags "); line = screen.readLine()) {
                printed += line.startsWith("line ") ? 1 : 0;
            }
            assertThat(printed).isEqualTo(StandardUser.LINES);
            assertThat(line).isEqualTo("flags kept");

            assertThat((char) screen.read()).isEqualTo('<');
            keys.write(("typed\n" + END_OF_INPUT).getBytes(UTF_8));
            assertThat(screen.lines())
                    .containsExactly("typed", "typed", "copied 6 from standard input", ">flags kept", "stopped");
        }
    }

    @Test
    @Tag("posix")
    void borrowedPipesAndSocketsKeepTheirFlags() throws IOException {
        launch(new ProcessBuilder(command("borrowed", "descriptor", "socket")));
        type("go\n");
        expect("write TIMEOUT");

        assertThat(join(start(() -> child.getInputStream().readNBytes(StandardUser.BULK_BYTES))))
                .isEqualTo(StandardUser.bulk());
        assertThat(new String(join(output()), UTF_8).lines().toList())
                .isEqualTo(IntStream.range(0, StandardUser.LINES)
                        .mapToObj(i -> "line " + i)
                        .toList());
        expect("flags kept", "read go", "flags kept");
        expect("copied 5 from standard input", "flags kept", "peer got <hello>", "stopped");
    }

    @Test
    void noInputIsLostToATimeoutACancelOrAClose() throws IOException {
        launch(new ProcessBuilder(command("interrupted", "handOver")));
        expect("second open INVALID", "silent read TIMEOUT", "closed read CANCELLED");
        type("one");
        expect("System.in got one", "reopened");
        type("..two");
        expect("stream got 2", "System.in then got two");
        type("half");
        expect("half read timed out", "next stream got half");

        Future<byte[]> output = output();
        try (OutputStream input = child.getOutputStream()) {
            input.write(StandardUser.bulk());
        }
        assertThat(join(output)).isEqualTo(StandardUser.bulk());
        expect("stopped");
    }

    @Test
    void theNullDeviceEndsAtOnceAndTakesEverything() throws IOException {
        File nothing = new File(OS.WINDOWS.isCurrentOs() ? "NUL" : "/dev/null");
        launch(new ProcessBuilder(command("copy", "broken"))
                .redirectInput(nothing)
                .redirectOutput(Redirect.DISCARD));

        expect("copied 0 from standard input", "write succeeded", "close succeeded", "stopped");
    }

    @Test
    @Tag("once")
    void aFileSharesItsOffsetWithSystemOut() throws IOException {
        assertThat(copyToFile(false)).isEqualTo("<" + new String(StandardUser.bulk(), UTF_8) + ">");
    }

    @Test
    @Tag("once")
    void aFileOpenedToAppendKeepsWhatItHad() throws IOException {
        assertThat(copyToFile(true)).isEqualTo("old<" + new String(StandardUser.bulk(), UTF_8) + ">");
    }

    @Test
    @Tag("once")
    void theInputCanBeCopiedToAFile() throws IOException {
        File source = Files.write(folder.resolve("in"), StandardUser.bulk()).toFile();
        ProcessBuilder builder = new ProcessBuilder(command("save")).redirectInput(source);
        builder.environment().put("SAVE_TO", folder.resolve("saved").toString());

        launch(builder);

        expect("saved " + StandardUser.BULK_BYTES, "stopped");
        assertThat(folder.resolve("saved")).hasSameBinaryContentAs(source.toPath());
    }

    @Test
    @Tag("once")
    void aWriteThatTimesOutCountsWhatTheReaderWillGet() throws IOException {
        launch(new ProcessBuilder(command("stalled")));
        expect("second open INVALID", "write TIMEOUT");

        assertThat(join(output())).isEqualTo(StandardUser.bulk());
        expect("stopped");
    }

    @Test
    @Tag("once")
    void aReaderThatHasGoneFailsTheWriteAndTheClose() throws IOException {
        launch(new ProcessBuilder(command("broken")));
        child.getInputStream().close();

        expect("write IOException", "close IOException", "stopped");
    }

    @Test
    @Tag("once")
    void silentInputAndStalledOutputHoldUpNeitherAStopNorTheExit() throws IOException {
        launch(new ProcessBuilder(command("stuck")));

        expect("read CANCELLED", "write TIMEOUT", "stopped");
        assertThat(join(child.onExit()).exitValue()).isZero();
    }

    private String copyToFile(boolean append) throws IOException {
        File source = Files.write(folder.resolve("in"), StandardUser.bulk()).toFile();
        File sink = Files.writeString(folder.resolve("out"), "old").toFile();
        launch(new ProcessBuilder(command("copy"))
                .redirectInput(source)
                .redirectOutput(append ? Redirect.appendTo(sink) : Redirect.to(sink)));
        expect("copied " + StandardUser.BULK_BYTES + " from standard input", "stopped");
        return Files.readString(sink.toPath());
    }

    private void launch(ProcessBuilder builder) throws IOException {
        // The JVM announces these variables on standard error.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        child = builder.start();
        report = child.errorReader(UTF_8);
    }

    private void type(String text) throws IOException {
        child.getOutputStream().write(text.getBytes(UTF_8));
        child.getOutputStream().flush();
    }

    private Future<byte[]> output() {
        return start(() -> child.getInputStream().readAllBytes());
    }

    private void expect(String... lines) {
        for (String line : lines) {
            assertThat(join(start(report::readLine))).isEqualTo(line);
        }
    }

    private static List<String> command(String... jobs) {
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dsluice.stallMillis=30000",
                "-cp",
                System.getProperty("java.class.path"),
                "-Dsluice.backend=" + BackendUnderTest.name(),
                StandardUser.class.getName()));
        words.addAll(List.of(jobs));
        return words;
    }
}
