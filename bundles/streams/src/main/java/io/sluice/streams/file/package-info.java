/** Files, as a stream and by position. */
@NullMarked
package io.sluice.streams.file;

import org.jspecify.annotations.NullMarked;
