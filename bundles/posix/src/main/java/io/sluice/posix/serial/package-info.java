/** What surrounds a serial port: the list of ports, lock files and RS-485. */
@NullMarked
package io.sluice.posix.serial;

import org.jspecify.annotations.NullMarked;
