package io.sluice.launcher;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.osgi.framework.BundleException;

/** The main class of the distribution. */
public final class Launcher {
    private static final int CANNOT_START = 1;
    private static final int BAD_USAGE = 2;

    private Launcher() {}

    /** Runs until the framework stops. The start script names the distribution's folder in {@code sluice.home}. */
    public static void main(String[] arguments) throws InterruptedException {
        // A thread that some bundle left behind must not keep the process alive.
        System.exit(run(List.of(arguments), Path.of(System.getProperty("sluice.home", "."))));
    }

    private static int run(List<String> arguments, Path home) throws InterruptedException {
        // Gogo replaces the System streams with ones that each command's thread can redirect.
        PrintStream out = System.out;
        PrintStream err = System.err;
        Options options;
        try {
            options = Options.parse(arguments, home.resolve("config"));
        } catch (IllegalArgumentException e) {
            err.println("sluice: " + e.getMessage());
            err.println(Options.USAGE);
            return BAD_USAGE;
        }
        if (options.help()) {
            out.println(Options.USAGE);
            return 0;
        }

        TerminalLog log = new TerminalLog(err);
        log.showPlatformLog();
        Thread.setDefaultUncaughtExceptionHandler(new ThreadFailures(log));
        try {
            Container container = Container.create(log);
            try {
                container.start(home, options.config());
                String ready = ReadyReport.await(container.context());
                if (!container.isClosing()) {
                    out.println(ready);
                    if (options.shell()) {
                        Shell.start(container, out, err);
                    }
                }
            } catch (BundleException | IOException | RuntimeException e) {
                // A signal during start-up takes the framework away from under this thread.
                if (!container.isClosing()) {
                    throw e;
                }
            }
            container.awaitStop();
            return 0;
        } catch (BundleException | IOException | RuntimeException e) {
            err.println("sluice: cannot start: " + e);
            return CANNOT_START;
        }
    }
}
