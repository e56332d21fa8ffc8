package io.sluice.itests.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.itests.support.ChildProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.condition.OS;

/** The built distribution, with a configuration folder and a temporary folder that belong to one test. */
final class Installation {
    static final Path HOME = Path.of("../../features/felix/target/sluice");
    static final String SCRIPT = OS.WINDOWS.isCurrentOs() ? "bin/sluice.cmd" : "bin/sluice";
    static final String READY = "sluice ready";
    static final String ECHO_FILE = "io.sluice.relay-echo.cfg";

    /** On a busy machine the defaults could run out for no fault of Sluice's. */
    private static final String PATIENT = "-Dsluice.readySeconds=600 -Dsluice.stallMillis=30000";

    private static final Pattern ENDPOINT = Pattern.compile("tcp:127\\.0\\.0\\.1:(\\d+)");

    private final Path config;
    private final Path temporary;
    private List<String> program = List.of(HOME.resolve(SCRIPT).toString());
    private String javaHome = System.getProperty("java.home");
    private String javaOptions = "";

    /** Starts out with one echo relay, on a port that the kernel picks. */
    Installation(Path folder) throws IOException {
        config = Files.createDirectory(folder.resolve("my config, [v2]"));
        temporary = Files.createDirectory(folder.resolve("tmp"));
        write(ECHO_FILE, "listen = tcp:127.0.0.1:0", "target = echo");
    }

    /** Saves a configuration file in one step, so that the watcher cannot see half of it. */
    void write(String name, String... lines) throws IOException {
        write(name, (String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8));
    }

    void write(String name, byte[] content) throws IOException {
        Path draft = Files.write(config.resolveSibling(name), content);
        Files.move(draft, config.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    void rename(String name, String newName) throws IOException {
        Files.move(config.resolve(name), config.resolve(newName));
    }

    void delete(String name) throws IOException {
        Files.delete(config.resolve(name));
    }

    Path temporaryFolder() {
        return temporary;
    }

    void runFrom(Path script) {
        program = List.of(script.toString());
    }

    void limitDescriptors(int limit) {
        program = List.of("sh", "-c", "ulimit -n " + limit + " && exec \"$0\" \"$@\"", program.get(0));
    }

    void javaHome(String folder) {
        javaHome = folder;
    }

    void javaOptions(String options) {
        javaOptions = options;
    }

    ChildProcess start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(program);
        command.addAll(List.of("--config", config.toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("JAVA_HOME", javaHome);
        builder.environment().put("JAVA_OPTS", "-Djava.io.tmpdir=" + temporary + " " + PATIENT + " " + javaOptions);
        return new ChildProcess(builder);
    }

    /** Waits for the ready line, and returns the first address in it. */
    static InetSocketAddress awaitRelay(ChildProcess sluice) throws InterruptedException {
        return addressIn(sluice.awaitLine(READY));
    }

    static InetSocketAddress addressIn(String line) {
        Matcher endpoint = ENDPOINT.matcher(line);
        assertThat(endpoint.find()).as("an endpoint in: %s", line).isTrue();
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(endpoint.group(1)));
    }

    /** Fails if anything was printed that would worry a user. */
    static void assertQuiet(ChildProcess sluice) {
        assertThat(sluice.output()).noneMatch(line -> line.matches(".*(WARN|ERROR|Exception|\\tat ).*"));
    }
}
