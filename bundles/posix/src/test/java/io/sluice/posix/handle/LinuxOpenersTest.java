package io.sluice.posix.handle;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ReactorException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM that is told it runs on BSD. The refusals come before any native call, so no BSD code runs. */
class LinuxOpenersTest {

    @ParameterizedTest
    @ValueSource(strings = {"Mac OS X", "FreeBSD"})
    void theyRefuseAnotherSystemAndNameIt(String system) throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Pretender.class.getName(),
                        system)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();

        assertThat(child.inputReader().lines())
                .hasSize(4)
                .allMatch(line ->
                        line.matches("reactor.unsupported_platform: \\w+ needs linux .*this is " + system + ".*"));
        assertThat(child.waitFor()).isZero();
    }

    static final class Pretender {
        private Pretender() {}

        public static void main(String[] arguments) throws Exception {
            System.setProperty("os.name", arguments[0]);
            DescriptorOpeners openers = new DescriptorOpeners();
            for (Callable<?> opener : List.<Callable<?>>of(
                    () -> openers.eventfd(0, false), openers::timerfd, () -> openers.pidfd(1), openers::inotify)) {
                try {
                    System.out.println(opener.call());
                } catch (ReactorException refusal) {
                    System.out.println(refusal.getMessage());
                }
            }
        }
    }
}
