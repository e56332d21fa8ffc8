package io.sluice.internal;

import java.net.SocketOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The keep-alive options of {@code jdk.net.ExtendedSocketOptions}. They go by name, so that Sluice needs neither that
 * module nor a container that exports it. The limits are Linux's, which are the narrowest.
 */
public enum KeepAliveOption {
    /** The seconds of silence before the first probe. */
    TCP_KEEPIDLE(32_767),

    /** The seconds between two probes. */
    TCP_KEEPINTERVAL(32_767),

    /** How many probes may go unanswered. */
    TCP_KEEPCOUNT(127);

    private final int max;

    KeepAliveOption(int max) {
        this.max = max;
    }

    /** Returns the one that {@code option} stands for, or null. */
    public static @Nullable KeepAliveOption of(SocketOption<?> option) {
        return Arrays.stream(values())
                .filter(known -> known.name().equals(option.name()) && option.type() == Integer.class)
                .findAny()
                .orElse(null);
    }

    /** Returns the value, or throws as {@link Arguments#range} does. */
    public int inRange(int value) {
        return Arguments.range(value, 1, max, name());
    }
}
