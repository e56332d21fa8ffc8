package io.sluice.posix.serial;

import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The lock files that this process has made. Each goes with the close of its port, or else with the JVM's exit. */
final class HeldLocks {
    /** By descriptor. A field would make the handle of every socket larger. */
    private static final Map<Integer, List<Path>> FILES = new HashMap<>();

    /** It is there only while a file is, since it keeps this bundle's classes loaded. */
    private static @Nullable Thread atExit;

    private HeldLocks() {}

    static synchronized void add(int fd, Path file) {
        // A port that was released and then closed by its number still has its entry.
        FILES.values().removeIf(files -> files.remove(file) && files.isEmpty());
        FILES.computeIfAbsent(fd, unused -> new ArrayList<>()).add(file);
        if (atExit == null) {
            Thread hook = newHook();
            try {
                Runtime.getRuntime().addShutdownHook(hook);
                atExit = hook;
            } catch (IllegalStateException exiting) {
                // The file is left to the close.
            }
        }
    }

    static synchronized void remove(int fd) {
        List<Path> files = FILES.remove(fd);
        if (files == null) {
            return;
        }
        files.stream().filter(file -> !LockOwner.isTakenOver(file)).forEach(LockFiles::delete);
        if (FILES.isEmpty() && atExit != null) {
            try {
                Runtime.getRuntime().removeShutdownHook(atExit);
            } catch (IllegalStateException exiting) {
                // The hook finds nothing to do.
            }
            atExit = null;
        }
    }

    /** Before Java 24 a thread keeps the class loaders on its creator's stack, unless a privileged block hides them. */
    @SuppressWarnings("removal") // AccessController has no replacement for this on Java 17.
    private static Thread newHook() {
        return java.security.AccessController.doPrivileged((PrivilegedAction<Thread>) () -> {
            Thread hook = new Thread(null, HeldLocks::removeAll, "sluice-lock-files", 0, false);
            hook.setContextClassLoader(null);
            return hook;
        });
    }

    private static synchronized void removeAll() {
        List.copyOf(FILES.keySet()).forEach(HeldLocks::remove);
    }
}
