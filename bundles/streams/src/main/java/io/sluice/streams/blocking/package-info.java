/** The blocking views, which make a call and wait for its future. They run on the caller's thread. */
@NullMarked
package io.sluice.streams.blocking;

import org.jspecify.annotations.NullMarked;
