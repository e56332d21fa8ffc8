package io.sluice.console.jmx;

/**
 * One configured relay.
 *
 * @param pid its configuration's PID
 * @param state {@code listening}; or, without an address, {@code starting} or {@code refused}
 * @param listen where it listens; empty if it does not
 * @param target where it sends clients; empty if it does not listen
 * @param open clients that are connected
 * @param served clients admitted so far
 * @param turnedAway clients closed for lack of room
 */
public record RelayInfo(
        String pid, String state, String listen, String target, long open, long served, long turnedAway) {}
