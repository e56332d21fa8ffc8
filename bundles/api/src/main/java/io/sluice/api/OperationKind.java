package io.sluice.api;

/** What an operation does. Each kind is started by the {@link Reactor} method named here. */
public enum OperationKind {
    /** {@link Reactor#await}. */
    WAIT,
    /** {@code read}, into one buffer, several, or one from a pool. */
    READ,
    /** {@code write}, from one buffer or several. */
    WRITE,
    /** {@link Reactor#readAt}. */
    READ_AT,
    /** {@link Reactor#writeAt}. */
    WRITE_AT,
    /** {@link Reactor#sync}. */
    SYNC,
    /** {@link Reactor#accept}. */
    ACCEPT,
    /** {@link Reactor#connect}. */
    CONNECT,
    /** {@link Reactor#receive}. */
    RECEIVE,
    /** {@link Reactor#send}. */
    SEND,
    /** {@link Reactor#awaitSignal}. */
    SIGNAL,
    /** {@code submit}. */
    TASK,
    /** {@link Reactor#copy}. */
    COPY
}
