package io.sluice.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.namespace.NativeNamespace;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;

/** One Felix framework, with a cache of its own that is deleted when it closes. */
final class Container {
    private static final Duration STOP_LIMIT = Duration.ofSeconds(60);
    private static final long PERIOD_MILLIS = Math.max(1, Long.getLong("sluice.config.pollMillis", 250));
    private static final String LOG_BUNDLE = "org.apache.felix.log";

    /** Bundles must see these interfaces as the same classes that the launcher sees. */
    private static final String SHARED_PACKAGES = String.join(
            ",",
            "org.osgi.service.cm;version=1.6.1",
            "org.osgi.service.log;version=1.5.0",
            "org.osgi.service.log.admin;version=1.0.0");

    private final Cache cache;
    private final Framework framework;
    private final TerminalLog log;
    private final Lock starting = new ReentrantLock();
    private volatile boolean closing;

    /** Creates a container that closes when the JVM exits. The hook comes first, so no signal can strand the cache. */
    static Container create(TerminalLog log) throws IOException {
        CompletableFuture<Runnable> atExit = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> atExit.join().run(), "sluice-shutdown"));
        try {
            Container container = new Container(log);
            atExit.complete(container::close);
            return container;
        } finally {
            atExit.complete(() -> {});
        }
    }

    private Container(TerminalLog log) throws IOException {
        Map<String, String> properties = properties();
        this.log = log;
        this.cache = new Cache();
        properties.put(Constants.FRAMEWORK_STORAGE, cache.storage().toString());
        this.framework = new FrameworkFactory().newFramework(properties);
    }

    private static Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>();
        properties.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, SHARED_PACKAGES);
        // Framework errors also arrive as events, which the Log Service reports in one line.
        properties.put("felix.log.level", "0");
        properties.put("org.osgi.service.log.admin.loglevel", "INFO");
        properties.put("gosh.args", "--nointeractive");
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("org.osgi.") || name.startsWith("felix.")) {
                properties.merge(
                        name,
                        System.getProperty(name),
                        (ours, users) ->
                                name.equals(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA) ? ours + "," + users : users);
            }
        }
        return properties;
    }

    /**
     * Starts the container's services and then the other bundles. In that order every configuration file has been read
     * before a component could start on its defaults. Holds off {@link #close} until it is done.
     */
    void start(Path home, Path config) throws BundleException, IOException {
        starting.lock();
        try {
            if (closing) {
                throw new IllegalStateException("closed");
            }
            startBundles(home, config);
        } finally {
            starting.unlock();
        }
    }

    private void startBundles(Path home, Path config) throws BundleException, IOException {
        framework.start();
        log.showLogService(context());
        List<Bundle> services = install(home.resolve("system"));
        services.sort(Comparator.comparing(bundle -> !LOG_BUNDLE.equals(bundle.getSymbolicName())));
        services.forEach(this::startIfMeantForThisSystem);
        ConfigFolder folder = new ConfigFolder(config, context(), log);
        folder.load();
        repeat(folder::scan, cache::keepFresh);
        install(home.resolve("bundles")).forEach(this::startIfMeantForThisSystem);
    }

    /** An executor would swallow what a chore throws, and never run it again. Here it reaches {@link ThreadFailures}. */
    private void repeat(Runnable... chores) {
        Runnable rounds = () -> {
            while (!closing) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PERIOD_MILLIS));
                var unused = Thread.interrupted(); // Left set, it would turn the pause into a spin.
                List.of(chores).forEach(Runnable::run);
            }
        };
        new Thread(rounds, "sluice-chores").start();
    }

    private List<Bundle> install(Path folder) throws IOException {
        List<Bundle> bundles = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList()) {
                try {
                    bundles.add(context().installBundle(jar.toUri().toString()));
                } catch (BundleException e) {
                    log.error("cannot install " + jar, e);
                }
            }
        }
        return bundles;
    }

    private void startIfMeantForThisSystem(Bundle bundle) {
        BundleRevision revision = bundle.adapt(BundleRevision.class);
        FrameworkWiring wiring = framework.adapt(FrameworkWiring.class);
        boolean foreign = revision.getRequirements(NativeNamespace.NATIVE_NAMESPACE).stream()
                .filter(need -> !Constants.RESOLUTION_OPTIONAL.equals(
                        need.getDirectives().get(Constants.RESOLUTION_DIRECTIVE)))
                .anyMatch(need -> wiring.findProviders(need).isEmpty());
        if (foreign || (revision.getTypes() & BundleRevision.TYPE_FRAGMENT) != 0) {
            return;
        }
        try {
            bundle.start();
        } catch (BundleException e) {
            log.error("cannot start " + bundle.getSymbolicName(), e);
        }
    }

    BundleContext context() {
        return framework.getBundleContext();
    }

    boolean isClosing() {
        return closing;
    }

    boolean isRunning() {
        return !closing && framework.getState() == Bundle.ACTIVE;
    }

    /** Asks the framework to stop, and returns at once. */
    void stop() {
        try {
            framework.stop();
        } catch (BundleException e) {
            log.error("cannot stop the framework", e);
        }
    }

    void awaitStop() throws InterruptedException {
        framework.waitForStop(0);
    }

    /** Stops the framework, waits for that, and deletes the cache. */
    private void close() {
        closing = true;
        long deadline = System.nanoTime() + STOP_LIMIT.toNanos();
        try {
            // A bundle that hangs in its start must not make the process ignore SIGTERM.
            if (starting.tryLock(STOP_LIMIT.toNanos(), TimeUnit.NANOSECONDS)) {
                starting.unlock();
            }
            stop();
            long leftMillis = Math.max(1, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime()));
            if (framework.waitForStop(leftMillis).getType() == FrameworkEvent.WAIT_TIMEDOUT) {
                log.error("a bundle did not stop within " + STOP_LIMIT.toSeconds() + " s; exiting without it", null);
            }
            cache.delete();
        } catch (IOException e) {
            log.error("cannot delete the cache " + cache, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
