package io.sluice.api;

import io.sluice.internal.Arguments;
import java.io.IOException;
import java.io.Serializable;
import java.net.BindException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.PortUnreachableException;
import java.net.SocketException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/**
 * An error that the operating system reported.
 *
 * @param code the system's own number: an errno or a Windows error code
 * @param name the symbol for that number, such as {@code ECONNRESET}
 * @param message the system's description
 * @param kind what it means on any system
 */
public record OsError(int code, String name, String message, Kind kind) implements Serializable {

    /** The portable meaning of an error. */
    public enum Kind {
        /** No such file or device. */
        NOT_FOUND,
        /** The file exists. */
        ALREADY_EXISTS,
        /** Permission was refused. */
        ACCESS_DENIED,
        /** The address is in use or is not local. */
        ADDRESS_UNAVAILABLE,
        /** The peer refused the connection or never answered. */
        CONNECT_FAILED,
        /** No route leads to the peer. */
        UNREACHABLE,
        /** Nothing listens at a datagram's destination. */
        PORT_UNREACHABLE,
        /** The connection was reset, aborted or timed out. */
        CONNECTION_LOST,
        /** Nobody is left to read what is written. */
        BROKEN_PIPE,
        /** The process or the system is out of descriptors or kernel memory. */
        EXHAUSTED,
        /** Anything else. */
        OTHER
    }

    /** Returns the exception that the JDK uses for this kind of error, about a path, an address or an action. */
    public IOException toException(String subject) {
        String text = Arguments.present(subject, "subject") + ": " + this;
        return switch (kind) {
            case NOT_FOUND -> new NoSuchFileException(subject, null, toString());
            case ALREADY_EXISTS -> new FileAlreadyExistsException(subject, null, toString());
            case ACCESS_DENIED -> new AccessDeniedException(subject, null, toString());
            case ADDRESS_UNAVAILABLE -> new BindException(text);
            case CONNECT_FAILED -> new ConnectException(text);
            case UNREACHABLE -> new NoRouteToHostException(text);
            case PORT_UNREACHABLE -> new PortUnreachableException(text);
            case CONNECTION_LOST -> new SocketException(text);
            case BROKEN_PIPE, EXHAUSTED, OTHER -> new IOException(text);
        };
    }

    @Override
    public String toString() {
        return message + " (" + name + ")";
    }
}
