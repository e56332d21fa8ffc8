package io.sluice.epoll;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Native;
import io.sluice.posix.platform.PosixPlatform;
import io.sluice.spi.Backend;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux has epoll")
class EpollBackendTest {

    @Test
    void theBackendThatFirstCallsJnaCanStillBeUnloaded() throws Exception {
        try (URLClassLoader staying =
                loader(ClassLoader.getPlatformClassLoader(), Backend.class, PosixPlatform.class, Native.class)) {
            WeakReference<ClassLoader> backend = probeInOwnLoader(staying);

            for (int collection = 0; collection < 20 && !backend.refersTo(null); collection++) {
                System.gc();
            }

            assertThat(backend.get()).isNull();
        }
    }

    private static WeakReference<ClassLoader> probeInOwnLoader(ClassLoader parent) throws Exception {
        try (URLClassLoader own = loader(parent, EpollBackend.class)) {
            Class<?> type = own.loadClass(EpollBackend.class.getName());
            parent.loadClass(Backend.class.getName())
                    .getMethod("probe")
                    .invoke(type.getConstructor().newInstance());
            return new WeakReference<>(own);
        }
    }

    private static URLClassLoader loader(ClassLoader parent, Class<?>... residents) {
        URL[] locations = Stream.of(residents)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        return new URLClassLoader(locations, parent);
    }
}
