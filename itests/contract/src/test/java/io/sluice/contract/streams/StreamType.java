package io.sluice.contract.streams;

import io.sluice.streams.PosixDescriptor;
import org.junit.jupiter.api.condition.OS;

/** Each type of stream, and what sets it apart. A test's body gets one from a method of {@link Cases}. */
enum StreamType {
    TCP,
    UNIX,
    PIPE,
    /** A {@link PosixDescriptor} on a socket pair. */
    DESCRIPTOR,
    /** The input and the output of a child that copies the one to the other. */
    CHILD,
    /** A serial port on a pseudo-terminal, whose master side plays the device. */
    SERIAL,
    TLS,
    TLS_OVER_PIPES,
    FILE,
    NAMED_PIPE;

    /** Tells whether the type can be tested here. An emulator leaves out TLS, which makes no native call. */
    boolean isAvailable() {
        boolean windows = OS.WINDOWS.isCurrentOs();
        return switch (this) {
            case UNIX, DESCRIPTOR -> !windows;
            case SERIAL -> OS.LINUX.isCurrentOs();
            case TLS, TLS_OVER_PIPES -> !"false".equals(System.getProperty("sluice.tls"));
            case NAMED_PIPE -> windows;
            case TCP, PIPE, CHILD, FILE -> true;
        };
    }

    /** Tells whether there is another end, which can be silent or go away. */
    boolean hasPeer() {
        return this != FILE;
    }

    /** Tells whether the peer can answer on the same stream. */
    boolean isDuplex() {
        return this != PIPE && this != CHILD && this != FILE;
    }

    /** Tells whether {@code shutdownOutput} is supported. */
    boolean hasShutdown() {
        return this != SERIAL;
    }

    /** Tells whether the reading end can be on another loop than the writing end. */
    boolean spansLoops() {
        return this != CHILD && this != FILE;
    }

    boolean isTls() {
        return this == TLS || this == TLS_OVER_PIPES;
    }

    /** Tells whether the peer can tell a stream that was cut from one that ended. Wine 8 hides a reset. */
    boolean showsACut() {
        return isTls() || (this == TCP && !Boolean.getBoolean("sluice.wine"));
    }

    /** Returns more bytes than the kernel and the peer's side hold between them. */
    int overflowBytes() {
        return switch (this) {
            case TCP, TLS -> 1 << 20;
            case UNIX, DESCRIPTOR, CHILD, TLS_OVER_PIPES -> 600_000;
            case PIPE, SERIAL, FILE, NAMED_PIPE -> 200_000;
        };
    }
}
