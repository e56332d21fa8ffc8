/**
 * Sockets, pipes and devices on an {@link io.sluice.loop.EventLoop}. These rules hold for the whole package.
 *
 * <ul>
 *   <li><b>Threads.</b> Every method is safe from any thread, and the calls of one thread take effect in order.
 *       Callbacks run, and futures complete, on the object's loop. A callback never runs inside the call that it was
 *       given to.
 *   <li><b>One at a time.</b> An object serves one call in each direction. A second one ends with {@code
 *       reactor.invalid}, unless the first has been cancelled: then it takes its turn.
 *   <li><b>Results.</b> A call ends exactly once: with its result, with the JDK's usual {@link java.io.IOException}, or
 *       with a {@link io.sluice.api.ReactorException} if it was cancelled, timed out or refused. A call on a closed
 *       object ends with {@link java.nio.channels.ClosedChannelException}.
 *   <li><b>Throwing.</b> A null argument throws {@code reactor.invalid}. A callback form also throws what {@link
 *       io.sluice.loop.EventLoop#execute} throws when the loop is closed or its queue is full; the callback is then never
 *       called. A future fails with those instead.
 *   <li><b>Buffers</b> belong to the call until it ends. The callback forms move bytes straight to and from an {@link
 *       io.sluice.api.IoBuffer}, and on the loop's thread they allocate nothing. The future and blocking forms copy.
 * </ul>
 */
@Export
@Version("0.2.0")
@NullMarked
package io.sluice.streams;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
