package io.sluice.api;

import java.net.SocketOption;

/** A socket option that the JDK has no constant for. */
record NamedOption<T>(String name, Class<T> type) implements SocketOption<T> {
    @Override
    public String toString() {
        return name;
    }
}
