/** A reactor's time, and a queue that keeps timers in deadline order. */
@NullMarked
package io.sluice.core.timer;

import org.jspecify.annotations.NullMarked;
