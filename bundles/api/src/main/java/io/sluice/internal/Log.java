package io.sluice.internal;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Where Sluice reports: {@link System.Logger}, unless a container's log has been put in its place. It never throws. */
public final class Log {

    /** Takes finished lines. A message is plain text, never a format. */
    @FunctionalInterface
    public interface Sink {
        /** Records one line. */
        void log(String logger, Level level, String message, @Nullable Throwable cause);
    }

    private static final Sink SYSTEM =
            (logger, level, message, cause) -> System.getLogger(logger).log(level, message, cause);

    private static volatile Sink sink = SYSTEM;

    private static volatile @Nullable Sink copy;

    private final String name;

    /** Creates a log named for a bundle. */
    public Log(String name) {
        this.name = name;
    }

    /** Sends all later lines to {@code replacement}, or to {@link System.Logger} if that is null. */
    public static void redirect(@Nullable Sink replacement) {
        sink = replacement == null ? SYSTEM : replacement;
    }

    /** Also sends all later lines to {@code recorder}, which replaces any earlier one and may be null. */
    public static void copyTo(@Nullable Sink recorder) {
        copy = recorder;
    }

    /**
     * Returns the message followed by a thread's stack. That goes out as text, because a log may leave out an
     * exception's frames, or keep them and so keep their bundles loaded.
     */
    public static String withStack(String message, Thread thread) {
        StringBuilder report = new StringBuilder(message);
        for (StackTraceElement frame : thread.getStackTrace()) {
            report.append(System.lineSeparator()).append("\tat ").append(frame);
        }
        return report.toString();
    }

    /** Reports something that an operator asked for or would want to find later. */
    public void info(String message) {
        log(Level.INFO, message, null);
    }

    /** Reports something that went wrong and that Sluice works around. */
    public void warn(String message) {
        log(Level.WARNING, message, null);
    }

    /** Reports something that needs a person. */
    public void error(String message, @Nullable Throwable cause) {
        log(Level.ERROR, message, cause);
    }

    private void log(Level level, String message, @Nullable Throwable cause) {
        Sink recorder = copy;
        if (recorder != null) {
            write(recorder, level, message, cause);
        }
        write(sink, level, message, cause);
    }

    /** Callers report from the middle of their recovery, which a broken log must not cut short. */
    private void write(Sink destination, Level level, String message, @Nullable Throwable cause) {
        try {
            destination.log(name, level, message, cause);
        } catch (RuntimeException | Error broken) {
            try {
                System.err.println(name + ": " + message + " (the log failed with "
                        + broken.getClass().getName() + ")");
            } catch (RuntimeException | Error nowhereToWrite) {
                // The line is lost.
            }
        }
    }
}
