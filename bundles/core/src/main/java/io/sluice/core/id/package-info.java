/** The ids of registrations, operations and timers: a slot, and a generation that tells its uses apart. */
@NullMarked
package io.sluice.core.id;

import org.jspecify.annotations.NullMarked;
