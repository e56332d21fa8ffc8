package io.sluice.itests.distribution;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.ConfigurationListener;
import org.osgi.service.cm.ManagedService;
import org.osgi.service.cm.SynchronousConfigurationListener;

/** A bundle that holds up Config Admin's events and updates until it stops, and meanwhile prints each change as it is made. */
public final class EventJam implements BundleActivator {
    private final CompletableFuture<?> stopped = new CompletableFuture<>();
    private final AtomicInteger changes = new AtomicInteger();

    static Path writeBundle(Path jar) throws IOException {
        Manifest manifest = new Manifest();
        Attributes headers = manifest.getMainAttributes();
        headers.putValue("Manifest-Version", "1.0");
        headers.putValue("Bundle-ManifestVersion", "2");
        headers.putValue("Bundle-SymbolicName", "jam");
        headers.putValue("Bundle-Activator", EventJam.class.getName());
        headers.putValue("Import-Package", "org.osgi.framework,org.osgi.service.cm");
        String entry = EventJam.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream code = EventJam.class.getResourceAsStream("/" + entry)) {
            out.putNextEntry(new JarEntry(entry));
            code.transferTo(out);
        }
        return jar;
    }

    @Override
    public void start(BundleContext context) {
        context.registerService(ConfigurationListener.class, event -> stopped.join(), null);
        context.registerService(
                ManagedService.class,
                properties -> stopped.join(),
                FrameworkUtil.asDictionary(Map.of("service.pid", "com.example")));
        context.registerService(
                SynchronousConfigurationListener.class,
                event -> System.out.println("change " + changes.incrementAndGet() + " is of " + event.getPid()),
                null);
    }

    @Override
    public void stop(BundleContext context) {
        stopped.complete(null);
    }
}
