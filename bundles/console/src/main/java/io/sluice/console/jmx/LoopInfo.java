package io.sluice.console.jmx;

/**
 * One event loop.
 *
 * @param reactor the id of its reactor
 * @param thread the name of the thread that runs it
 * @param owner the bundle or scope whose callback is running; empty while it polls
 * @param callbacks how many callbacks, wakers and tasks it has begun
 * @param queued tasks that wait
 * @param queueCapacity the most tasks that can wait
 * @param holders the owners with the most streams, watched descriptors and timers on it, such as {@code a.b=70, c.d=2}
 * @param retired whether it ends with its last registration
 * @param stalledMillis how long the running callback has taken, once that counts as a stall; otherwise zero
 * @param stack where a stalled loop is, a frame a line; otherwise empty
 * @param bufferBytesUsed how much of its memory for buffers is in use
 * @param bufferBytesHeld how much is in use or kept for reuse
 * @param bufferBytesLimit the limit of that memory
 * @param underPressure whether its streams move only small steps, or wait, for lack of memory
 */
public record LoopInfo(
        long reactor,
        String thread,
        String owner,
        long callbacks,
        int queued,
        int queueCapacity,
        String holders,
        boolean retired,
        long stalledMillis,
        String stack,
        long bufferBytesUsed,
        long bufferBytesHeld,
        long bufferBytesLimit,
        boolean underPressure) {}
