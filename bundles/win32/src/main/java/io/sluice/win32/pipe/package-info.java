/** Opens the ends of named pipes, for programs and for the standard streams of child processes. */
@NullMarked
package io.sluice.win32.pipe;

import org.jspecify.annotations.NullMarked;
