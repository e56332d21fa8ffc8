package io.sluice.platform;

import io.sluice.api.ErrorCode;
import io.sluice.api.FileOption;
import io.sluice.api.Handles;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/** The options of {@link Handles#open}, checked as {@link java.nio.channels.FileChannel#open} checks them. */
public final class OpenOptions {
    private final Set<OpenOption> options = new HashSet<>();
    private boolean direct;

    /** Reads the options, or throws a {@link ReactorException} for one that is unknown or two that conflict. */
    public OpenOptions(OpenOption... given) {
        for (OpenOption option : Arguments.present(given, "options")) {
            if (Arguments.present(option, "an option") instanceof StandardOpenOption
                    || option.equals(LinkOption.NOFOLLOW_LINKS)) {
                options.add(option);
            } else if (option == FileOption.DIRECT || meansDirect(option)) {
                direct = true;
            } else {
                throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, "Sluice has no open option " + option);
            }
        }
        if (has(StandardOpenOption.APPEND)
                && (has(StandardOpenOption.READ) || has(StandardOpenOption.TRUNCATE_EXISTING))) {
            throw Arguments.invalid("APPEND goes with neither READ nor TRUNCATE_EXISTING");
        }
    }

    /** Tells whether a standard option or {@code NOFOLLOW_LINKS} was given. */
    public boolean has(OpenOption option) {
        return options.contains(option);
    }

    /** Tells whether the file is opened for writing, without which nothing is created or truncated. */
    public boolean writes() {
        return has(StandardOpenOption.WRITE) || has(StandardOpenOption.APPEND);
    }

    /** Tells whether transfers are to bypass the system's cache. */
    public boolean isDirect() {
        return direct;
    }

    /** Goes by name, so that this bundle needs neither the module jdk.unsupported nor a container that exports it. */
    private static boolean meansDirect(OpenOption option) {
        return option instanceof Enum<?> constant
                && constant.getDeclaringClass().getName().equals("com.sun.nio.file.ExtendedOpenOption")
                && constant.name().equals("DIRECT");
    }
}
