/** The {@link io.sluice.spi.Platform} of Windows, which opens files, sockets, COM ports and kernel objects. */
@NullMarked
package io.sluice.win32.platform;

import org.jspecify.annotations.NullMarked;
