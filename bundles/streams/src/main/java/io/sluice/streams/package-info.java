/**
 * Sockets, pipes and devices on an {@link io.sluice.loop.EventLoop}. These rules hold for the whole package.
 *
 * <ul>
 *   <li><b>Threads.</b> Every method is safe from any thread, and the calls of one thread take effect in order.
 *       Callbacks run, and futures complete, on the object's loop. A callback never runs inside the call that it was
 *       given to.
 *   <li><b>Turns.</b> The calls of one direction are served in order. Behind the one in progress, 16,384 calls and 16 MiB
 *       may wait. A timeout runs from the call, whether or not that has to wait.
 *   <li><b>Results.</b> A call ends exactly once: with its result, with the JDK's usual {@link java.io.IOException}, or
 *       with a {@link io.sluice.api.ReactorException} if it was cancelled, timed out or refused. A call on a closed
 *       object ends with {@link java.nio.channels.ClosedChannelException}.
 *   <li><b>Throwing.</b> A null argument throws {@code reactor.invalid}, and a call that finds too much waiting {@code
 *       reactor.limit}; a blocking view waits instead. On a closed loop a callback form throws {@code reactor.cancelled},
 *       and a future fails with it. A call that throws has changed nothing, and its callback is never called.
 *   <li><b>Buffers</b> belong to the call until it ends. The callback forms move bytes straight to and from an {@link
 *       io.sluice.api.IoBuffer}, and on the loop's thread they allocate nothing. The future and blocking forms, and small
 *       writes that are gathered, are copied through the loop's {@link io.sluice.loop.LoopMemory}.
 *   <li><b>Futures</b> are {@link io.sluice.loop.LoopFuture}s: the loop's own thread cannot wait for one.
 * </ul>
 */
@Export
@Version("1.0.0")
@NullMarked
package io.sluice.streams;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
