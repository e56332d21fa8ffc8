/** The installed backends, whether each can run, and why the others are missing. */
@NullMarked
package io.sluice.core.backend;

import org.jspecify.annotations.NullMarked;
