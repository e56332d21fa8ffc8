package io.sluice.itests.distribution;

import java.util.ArrayList;
import java.util.List;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** A faulty bundle. What the property {@code fault} names goes wrong while it is active. */
public final class Saboteur implements BundleActivator {
    private final List<byte[]> hoard = new ArrayList<>();

    @Override
    public void start(BundleContext context) {
        switch (context.getProperty("fault")) {
            case "crowd" -> hoardUntilLeft(5 << 20);
            case "leak" -> hoardUntilLeft(Long.MIN_VALUE);
            default -> {
                Runnable failing = () -> {
                    throw new InternalError("broken");
                };
                new Thread(failing, "sluice-test").start();
            }
        }
    }

    private void hoardUntilLeft(long bytes) {
        Runtime runtime = Runtime.getRuntime();
        do {
            for (int i = 0; i < 32; i++) {
                hoard.add(new byte[16 << 10]);
            }
            System.gc();
        } while (runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory() > bytes);
    }

    @Override
    public void stop(BundleContext context) {
        hoard.clear();
    }
}
