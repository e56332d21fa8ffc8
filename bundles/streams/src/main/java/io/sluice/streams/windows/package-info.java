/** Windows' named pipes, overlapped handles and waitable objects. */
@NullMarked
package io.sluice.streams.windows;

import org.jspecify.annotations.NullMarked;
