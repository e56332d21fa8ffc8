/**
 * One reactor, made of single-purpose parts that {@link io.sluice.core.reactor.CoreReactor} wires together. Unless a
 * class says otherwise, its state is guarded by the reactor's {@code ReactorLock}, and its times are points on the
 * reactor's {@link io.sluice.core.timer.Timeline}.
 */
@NullMarked
package io.sluice.core.reactor;

import org.jspecify.annotations.NullMarked;
