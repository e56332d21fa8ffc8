package io.sluice.streams;

import io.sluice.platform.Processes.Wiring;

/** Where one of a child's standard streams leads. */
public enum Redirect {
    /** To a stream of the {@link ChildProcess}. A child whose output nobody reads stops when the pipe is full. */
    PIPE(Wiring.PIPE),
    /** To this process's own stream. */
    INHERIT(Wiring.INHERIT),
    /** Nowhere: output is dropped, and input is at its end. */
    DISCARD(Wiring.DISCARD),
    /** To wherever standard output leads, in the order written. For standard error alone. */
    STDOUT(Wiring.OUTPUT);

    final Wiring wiring;

    Redirect(Wiring wiring) {
        this.wiring = wiring;
    }
}
