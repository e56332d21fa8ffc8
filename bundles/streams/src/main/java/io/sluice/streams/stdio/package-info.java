/** Standard input, output and error, whose flags belong to others too, so that a worker makes each transfer. */
@NullMarked
package io.sluice.streams.stdio;

import org.jspecify.annotations.NullMarked;
