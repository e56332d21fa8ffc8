package io.sluice.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.itests.support.ShippedJars;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;

/** A framework with Declarative Services and nothing else. Pax Exam cannot show this: it brings a log package along. */
class OptionalServicesIT {
    private final Logger platformLog = Logger.getLogger("io.sluice.config");
    private final List<String> platformLines = new CopyOnWriteArrayList<>();
    private Framework framework;
    private Bundle api;

    @BeforeEach
    void start(@TempDir Path cache) throws Exception {
        platformLog.setFilter(line -> !platformLines.add(line.getMessage()));
        framework = ServiceLoader.load(FrameworkFactory.class)
                .iterator()
                .next()
                .newFramework(Map.of(Constants.FRAMEWORK_STORAGE, cache.toString()));
        framework.start();
        HiddenPackages.hide(framework.getBundleContext(), "javax.management", "jdk.jfr");
        for (String artifact : Container.DECLARATIVE_SERVICES) {
            install(Container.jar(artifact)).start();
        }
        install(Container.jar(Container.JNA));
        List<Bundle> sluice = new ArrayList<>();
        for (Path jar : ShippedJars.bundles()) {
            sluice.add(install(jar));
        }
        InContainer.startResolvable(framework, sluice);
        api = sluice.stream()
                .filter(bundle -> bundle.getSymbolicName().equals("io.sluice.api"))
                .findAny()
                .orElseThrow();
    }

    @AfterEach
    void stop() throws Exception {
        platformLog.setFilter(null);
        framework.stop();
        framework.waitForStop(0);
        InContainer.await(
                "every Sluice thread has ended",
                () -> InContainer.threads("sluice-").isEmpty());
    }

    @Test
    void theServicesAppearAndALogServiceIsUsedOnlyWhileItIsThere() throws Exception {
        for (String service : List.of("api.Reactors", "api.BlockingPool", "loop.EventLoopGroup")) {
            InContainer.await(
                    service,
                    () -> framework.getBundleContext().getAllServiceReferences("io.sluice." + service, null) != null);
        }
        refuse("before");
        Bundle logService = install(Container.jar("org.apache.felix.log"));
        logService.start();
        refuse("during");
        logService.stop();
        refuse("after");

        assertThat(platformLines)
                .containsExactly("configuration before is refused: test", "configuration after is refused: test");
    }

    @Test
    void theHealthChecksAppearWhenTheirApiDoesEvenWithoutJmxAndFlightRecorder() throws Exception {
        String healthCheck = "org.apache.felix.hc.api.HealthCheck";
        assertThat(count(healthCheck)).isZero();

        install(Container.jar("slf4j-api"));
        install(Container.jar("slf4j-nop"));
        install(Container.jar("org.apache.felix.healthcheck.api")).start();

        InContainer.await("the seven checks", () -> count(healthCheck) == 7);
        assertThat(ManagementFactory.getPlatformMBeanServer().getDomains()).doesNotContain("io.sluice");
    }

    private int count(String service) throws InvalidSyntaxException {
        ServiceReference<?>[] found = framework.getBundleContext().getAllServiceReferences(service, null);
        return found == null ? 0 : found.length;
    }

    /** Makes Sluice log a line. The class on this test's class path is not the bundle's. */
    private void refuse(String pid) throws ReflectiveOperationException {
        api.loadClass("io.sluice.config.Refusals")
                .getMethod("add", String.class, String.class)
                .invoke(null, pid, "test");
    }

    private Bundle install(Path jar) throws BundleException {
        return framework.getBundleContext().installBundle(jar.toUri().toString());
    }
}
