/**
 * A bounded I/O reactor. Start at {@link io.sluice.api.Reactor}, or in a container at {@link io.sluice.api.Reactors}.
 *
 * <p>These rules hold for the whole package.
 *
 * <ul>
 *   <li>A refused call throws {@link io.sluice.api.ReactorException} and changes nothing: handles and buffers stay the
 *       caller's. A null, stale or closed argument is {@code reactor.invalid}; a full table is {@code reactor.limit}.
 *   <li>An I/O failure is not thrown. It is the result of the operation that met it.
 *   <li>A deadline is a value of {@link java.lang.System#nanoTime()}.
 *   <li>An id is a positive {@code long}. It stops matching when the thing it names ends, even if the slot is reused.
 * </ul>
 */
@Export
@Version("1.0.0")
@NullMarked
package io.sluice.api;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
