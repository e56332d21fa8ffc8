/** The contestants that send a file or copy it. */
@NullMarked
package io.sluice.bench.files;

import org.jspecify.annotations.NullMarked;
