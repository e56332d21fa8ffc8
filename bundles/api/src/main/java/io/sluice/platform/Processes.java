package io.sluice.platform;

import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The native side of {@code io.sluice.streams.ChildProcess}, which validates each call. A facet of {@link Platform}. */
@ProviderType
public interface Processes {
    /** The exit code of a child that was killed: 128 and the number of {@code SIGKILL}, on every system. */
    int KILLED = 137;

    /** Where one of a child's three standard streams leads. */
    enum Wiring {
        /** To a new pipe. */
        PIPE,
        /** To this process's stream of the same number. */
        INHERIT,
        /** To the null device. */
        DISCARD,
        /** To wherever standard output leads. */
        OUTPUT
    }

    /** The size of a terminal, in characters. */
    record Window(int columns, int rows) {}

    /**
     * What to start. No text holds U+0000.
     *
     * @param words the program and its arguments
     * @param inheritsEnvironment whether the changes apply to this process's environment or to an empty one
     * @param changes the variables to set, or to remove where the value is empty, in the order given
     * @param directory absolute, or null for this process's
     * @param streams standard input, output and error
     * @param terminal if not null, a new pseudo-terminal takes the place of all three streams
     * @param group whether signals reach the child's descendants too, and those end with it
     */
    record Launch(
            List<String> words,
            boolean inheritsEnvironment,
            Map<String, Optional<String>> changes,
            @Nullable Path directory,
            List<Wiring> streams,
            @Nullable Window terminal,
            boolean group) {}

    /**
     * How a child ended.
     *
     * @param code the exit code, or 128 plus the signal
     * @param signal the signal that ended it, or 0
     */
    record Status(int code, int signal) {}

    /** A child that has been started. Safe from any thread. It holds on to its id until it is reaped. */
    @ProviderType
    interface Child {
        /** Returns the system's id. */
        long pid();

        /** Returns this side of a standard stream's pipe, if it has one. A terminal is stream 0. The caller owns it. */
        @Nullable
        OwnedHandle stream(int number);

        /**
         * Returns the slave side of the terminal, on a system where its last close drops the output that has not been
         * read. The caller owns it.
         */
        default @Nullable OwnedHandle heldSlave() {
            return null;
        }

        /** Opens a handle for {@link #awaitExit}, which the caller owns. */
        OwnedHandle openExit() throws IOException;

        /** Starts the operation that ends when the child has exited, and returns its id. */
        long awaitExit(Reactor reactor, Registration exit, Object attachment);

        /** Asks the child to end, or with {@code force} ends it. Does nothing once it has been reaped. */
        void stop(boolean force) throws IOException;

        /**
         * Collects the status without waiting, or returns null if there is none yet. It throws if other code has taken
         * the status. After a status or an exception it must not be called again.
         */
        @Nullable
        Status reap() throws IOException;

        /** Gives up on a child that has not been reaped. It is reaped by a later {@link #spawn}, once it has ended. */
        void abandon();
    }

    /** Starts a child, which inherits its standard streams and no other handle. A failure leaves nothing open. */
    Child spawn(Launch launch) throws IOException;

    /** Returns how many bytes a read of a pipe would find now; for a terminal, at least 1 if it would find any. */
    int unread(OwnedHandle stream);

    /** Changes the size of a child's terminal. */
    void resize(OwnedHandle terminal, Window size) throws IOException;
}
