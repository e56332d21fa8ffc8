package io.sluice.posix.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import io.sluice.posix.sys.Abi;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The way that descriptors are kept from a child where the C library has no {@code closefrom} action. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux's C libraries lack the action")
class LateDescriptorTest {
    private final List<FileInputStream> files = new ArrayList<>();

    @AfterEach
    void closeFiles() throws IOException {
        for (FileInputStream file : files) {
            file.close();
        }
    }

    @Test
    void filesThatTheJdkOpensDuringTheStartDoNotReachTheChild(@TempDir Path folder) throws IOException {
        Path secret = Files.createFile(folder.resolve("secret"));
        Path listing = folder.resolve("listing");
        files.add(new FileInputStream(secret.toFile()));
        try (SpawnActions actions = new SpawnActions()) {
            actions.closeByNumber();
            for (int i = 0; i < 500; i++) {
                files.add(new FileInputStream(secret.toFile()));
            }

            run(actions, "ls -l /proc/self/fd/ > \"$0\"", listing);
        }

        assertThat(Files.readString(listing)).contains("listing").doesNotContain("secret");
    }

    private static void run(SpawnActions actions, String script, Path argument) {
        int[] pid = new int[1];
        try (Memory words = SpawnText.vector(List.of("sh", "-c", script, argument.toString()))) {
            byte[] shell = SpawnText.terminated("/bin/sh");
            assertThat(Spawning.posix_spawn(pid, shell, actions.actions, Pointer.NULL, words, SpawnText.environ()))
                    .isZero();
        }
        byte[] status = new byte[Abi.constant("sizeof(siginfo_t)")];
        assertThat(Spawning.waitid(Abi.constant("P_PID"), pid[0], status, Abi.constant("WEXITED")))
                .isZero();
    }
}
