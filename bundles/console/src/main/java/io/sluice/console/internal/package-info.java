/**
 * One {@link io.sluice.console.internal.StatusReader}, and the four ways to read it. Nothing here runs unless it is
 * asked.
 */
@NullMarked
package io.sluice.console.internal;

import org.jspecify.annotations.NullMarked;
