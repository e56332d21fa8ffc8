/** Serial ports. */
@NullMarked
package io.sluice.streams.serial;

import org.jspecify.annotations.NullMarked;
