/** The calls that move bytes, in each form, and the read and write sides that a channel gives them. */
@NullMarked
package io.sluice.streams.transfer;

import org.jspecify.annotations.NullMarked;
