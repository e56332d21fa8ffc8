package io.sluice.launcher;

/**
 * Ends the process when a thread that it cannot do without has died: one of Sluice's own, the main thread, or any thread
 * for want of memory. The death of another is logged.
 */
final class ThreadFailures implements Thread.UncaughtExceptionHandler {
    /** The JVM's own status for a full heap. */
    private static final int FAILED = 3;

    private final TerminalLog log;
    private final Thread main = Thread.currentThread();

    ThreadFailures(TerminalLog log) {
        this.log = log;
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        try {
            if (thread.equals(main) || thread.getName().startsWith("sluice-") || failure instanceof OutOfMemoryError) {
                log.error("thread " + thread.getName() + " has failed, so Sluice exits", failure);
                // The stop waits for Sluice's threads, so the one that has failed must be free to end.
                Thread exit = new Thread(() -> System.exit(FAILED), "sluice-exit");
                exit.setDaemon(false);
                exit.start();
            } else {
                log.error("thread " + thread.getName() + " has failed", failure);
            }
        } catch (Throwable noRoomToStop) {
            Runtime.getRuntime().halt(FAILED);
        }
    }
}
