package io.sluice.itests.osgi;

import static org.junit.Assert.assertTrue;

import io.sluice.api.BackendStatus;
import io.sluice.api.BlockingPool;
import io.sluice.api.Reactors;
import io.sluice.config.Refusals;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.junit.After;
import org.junit.Before;
import org.junit.runner.RunWith;
import org.ops4j.pax.exam.junit.PaxExam;
import org.ops4j.pax.exam.spi.reactors.ExamReactorStrategy;
import org.ops4j.pax.exam.spi.reactors.PerClass;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.log.LogLevel;
import org.osgi.service.log.LogListener;
import org.osgi.service.log.LogReaderService;

/**
 * The base of tests that run inside a container, one container for each class. A test starts with every Sluice bundle
 * that can resolve freshly started, no consumer started, and nothing configured.
 */
@RunWith(PaxExam.class)
@ExamReactorStrategy(PerClass.class)
public abstract class InContainer {
    static final String REACTOR = "io.sluice.reactor";
    static final String BLOCKING = "io.sluice.blocking";
    static final long PATIENCE_SECONDS = Long.getLong("sluice.patienceSeconds", 30);

    /** Puts the container's warnings and errors into the test's output. */
    private final LogListener printer = entry -> {
        if (LogLevel.WARN.implies(entry.getLogLevel())) {
            System.out.println(entry.getLogLevel() + " " + entry.getMessage());
            Optional.ofNullable(entry.getException()).ifPresent(cause -> cause.printStackTrace(System.out));
        }
    };

    @Before
    public void startSluice() throws Exception {
        service(LogReaderService.class).addLogListener(printer);
        if (System.getProperty("karaf.etc") != null) {
            prepareKaraf(Path.of(System.getProperty("karaf.etc")));
        }
        startResolvable(wiring().getBundle(), sluiceBundles());
    }

    /** Installs the consumers, and removes the feature's files, whose watcher would undo a test's configuration. */
    private static void prepareKaraf(Path etc) throws Exception {
        for (String property : System.getProperties().stringPropertyNames()) {
            if (property.startsWith("sluice.consumer.")) {
                context().installBundle(System.getProperty(property));
            }
        }
        File[] files = etc.toFile().listFiles((folder, name) -> name.startsWith("io.sluice."));
        await("Karaf has read the files", () -> configurations().size() >= files.length);
        // So that a test starts with the defaults, and not with updates that are still on their way.
        stopBundles();
        for (File file : files) {
            Files.delete(file.toPath());
        }
        await("Karaf has dropped their configurations", () -> configurations().isEmpty());
    }

    private static List<Configuration> configurations() throws Exception {
        Configuration[] found = service(ConfigurationAdmin.class).listConfigurations("(service.pid=io.sluice.*)");
        return found == null ? List.of() : List.of(found);
    }

    static void startResolvable(Bundle framework, List<Bundle> bundles) throws BundleException {
        framework.adapt(FrameworkWiring.class).resolveBundles(bundles);
        for (Bundle bundle : bundles) {
            if (bundle.getState() != Bundle.INSTALLED) {
                bundle.start();
            }
        }
    }

    private static void stopBundles() throws BundleException {
        for (Bundle bundle : context().getBundles()) {
            if (bundle.getLocation().contains("/consumers/")) {
                bundle.stop();
            }
        }
        for (Bundle bundle : sluiceBundles()) {
            bundle.stop();
        }
    }

    @After
    public void stopSluice() throws Exception {
        stopBundles();
        for (Configuration configuration : configurations()) {
            configuration.delete();
        }
        service(LogReaderService.class).removeLogListener(printer);
        await("every Sluice thread has ended", () -> threads("sluice-").isEmpty());
        assertTrue(Refusals.standing().toString(), Refusals.standing().isEmpty());
    }

    static BundleContext context() {
        return FrameworkUtil.getBundle(InContainer.class).getBundleContext();
    }

    static FrameworkWiring wiring() {
        return context().getBundle(Constants.SYSTEM_BUNDLE_LOCATION).adapt(FrameworkWiring.class);
    }

    static List<Bundle> sluiceBundles() {
        return Stream.of(context().getBundles())
                .filter(bundle -> String.valueOf(bundle.getSymbolicName()).startsWith("io.sluice."))
                .toList();
    }

    static Bundle bundle(String symbolicName) {
        return Stream.of(context().getBundles())
                .filter(bundle -> symbolicName.equals(bundle.getSymbolicName()))
                .findAny()
                .orElseThrow(() -> new AssertionError(symbolicName + " is not installed"));
    }

    /** Returns the name of the backend that this system uses by default. */
    static String nativeBackend() {
        String system = System.getProperty("os.name");
        return system.equals("Linux") ? "epoll" : system.startsWith("Windows") ? "iocp" : "kqueue";
    }

    static Bundle nativeBundle() {
        return bundle("io.sluice." + nativeBackend());
    }

    static BackendStatus status(String backend) {
        return Reactors.shared().backends().stream()
                .filter(status -> status.name().equals(backend))
                .findAny()
                .orElseThrow(() -> new AssertionError(backend + " is not listed"));
    }

    /** Updates a bundle from where it was installed, and waits until its old revision has been discarded. */
    static void updateAndRefresh(Bundle bundle) throws BundleException, InterruptedException {
        bundle.update();
        refresh(bundle);
    }

    /** Refreshes a bundle, which gives it a new class loader, and waits until that is done. */
    static void refresh(Bundle bundle) throws InterruptedException {
        CountDownLatch refreshed = new CountDownLatch(1);
        wiring().refreshBundles(List.of(bundle), event -> refreshed.countDown());
        assertTrue("refreshed", refreshed.await(PATIENCE_SECONDS, TimeUnit.SECONDS));
    }

    static boolean isPublished(Class<?> type) {
        return context().getServiceReference(type) != null;
    }

    static <T> T service(Class<T> type) throws Exception {
        return context().getService(reference(type, null));
    }

    /** Waits for a service that matches the filter, which may be null. */
    static <T> ServiceReference<T> reference(Class<T> type, String filter) throws Exception {
        List<ServiceReference<T>> found = new ArrayList<>();
        await(type.getName() + " " + filter, () -> found.addAll(context().getServiceReferences(type, filter)));
        return found.get(0);
    }

    static BlockingPool pool() throws Exception {
        return service(BlockingPool.class);
    }

    /** Sends an update, which Config Admin delivers later. A PID of the form {@code factory~name} is a factory's. */
    @SuppressWarnings("JdkObsolete") // Config Admin takes a Dictionary.
    static void configure(String pid, Map<String, ?> properties) throws Exception {
        ConfigurationAdmin admin = service(ConfigurationAdmin.class);
        String[] parts = pid.split("~", 2);
        Configuration configuration = parts.length == 1
                ? admin.getConfiguration(pid, "?")
                : admin.getFactoryConfiguration(parts[0], parts[1], "?");
        configuration.update(new Hashtable<>(properties));
    }

    /** Runs a Gogo command and returns what it printed. */
    static List<String> shell(String command) throws Exception {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        if (System.getProperty("karaf.etc") != null) {
            KarafShell.run(command, printed);
        } else {
            runInGogo(command, printed);
        }
        return printed.toString(Charset.defaultCharset()).lines().toList();
    }

    private static void runInGogo(String command, ByteArrayOutputStream printed) throws Exception {
        try (CommandSession session =
                service(CommandProcessor.class).createSession(InputStream.nullInputStream(), printed, printed)) {
            session.execute(command);
        }
    }

    static List<String> threads(String prefix) {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith(prefix))
                .toList();
    }

    static void await(String what, Callable<Boolean> condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        try {
            while (!condition.call()) {
                if (System.nanoTime() - deadline > 0) {
                    Thread.getAllStackTraces()
                            .forEach((thread, stack) -> System.out.println(thread + " " + List.of(stack)));
                    throw new AssertionError("never happened: " + what);
                }
                Thread.sleep(5);
            }
        } catch (Exception e) {
            throw new AssertionError("failed while waiting until " + what, e);
        }
    }

    static void awaitCollected(List<WeakReference<ClassLoader>> loaders) {
        await("the old class loaders are collected", () -> {
            System.gc();
            return loaders.stream().allMatch(loader -> loader.get() == null);
        });
    }

    static void assertContains(String text, String... parts) {
        for (String part : parts) {
            assertTrue("no '" + part + "' in: " + text, text.contains(part));
        }
    }
}
