/** Finds programs, and starts them as child processes. */
@NullMarked
package io.sluice.win32.process;

import org.jspecify.annotations.NullMarked;
