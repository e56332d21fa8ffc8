/** Starts child processes, and tells when they exit. */
@NullMarked
package io.sluice.posix.process;

import org.jspecify.annotations.NullMarked;
