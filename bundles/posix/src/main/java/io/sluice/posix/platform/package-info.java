/** The {@link io.sluice.spi.Platform} of Linux, macOS and FreeBSD. */
@NullMarked
package io.sluice.posix.platform;

import org.jspecify.annotations.NullMarked;
