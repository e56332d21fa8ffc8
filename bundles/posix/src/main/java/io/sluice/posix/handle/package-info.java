/** Descriptors as handles, and the calls that open and control files, sockets, terminals and special descriptors. */
@NullMarked
package io.sluice.posix.handle;

import org.jspecify.annotations.NullMarked;
