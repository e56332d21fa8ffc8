/** Child processes: starting one, its streams, and its exit. */
@NullMarked
package io.sluice.streams.process;

import org.jspecify.annotations.NullMarked;
