package io.sluice.streams;

import io.sluice.internal.Arguments;

/**
 * How a {@link SerialPort}'s driver switches an RS-485 transmitter with RTS. A delay outside 0 to 100 is {@code
 * reactor.limit}.
 *
 * @param rtsLowToSend whether RTS is dropped while sending and raised otherwise, in place of the reverse
 * @param millisBefore the time from switching the transmitter on to the first bit
 * @param millisAfter the time from the last bit to switching it off
 * @param echo whether the receiver stays on meanwhile, so that the port reads what it sends
 */
public record Rs485(boolean rtsLowToSend, int millisBefore, int millisAfter, boolean echo) {
    /** RTS is raised while sending, with no delay and no echo. */
    public static final Rs485 DEFAULT = new Rs485(false, 0, 0, false);

    private static final int MAX_DELAY_MILLIS = 100;

    /** Checks the values. */
    public Rs485 {
        Arguments.range(millisBefore, 0, MAX_DELAY_MILLIS, "millisBefore");
        Arguments.range(millisAfter, 0, MAX_DELAY_MILLIS, "millisAfter");
    }

    /** Returns a copy with RTS the other way round, or not. */
    public Rs485 withRtsLowToSend(boolean low) {
        return new Rs485(low, millisBefore, millisAfter, echo);
    }

    /** Returns a copy with other delays, in milliseconds. */
    public Rs485 withDelays(int before, int after) {
        return new Rs485(rtsLowToSend, before, after, echo);
    }

    /** Returns a copy with the echo on or off. */
    public Rs485 withEcho(boolean on) {
        return new Rs485(rtsLowToSend, millisBefore, millisAfter, on);
    }
}
