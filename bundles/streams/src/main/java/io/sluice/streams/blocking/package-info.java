/** The blocking views, which try the system call themselves, or make a call and wait for its future. Caller's thread. */
@NullMarked
package io.sluice.streams.blocking;

import org.jspecify.annotations.NullMarked;
