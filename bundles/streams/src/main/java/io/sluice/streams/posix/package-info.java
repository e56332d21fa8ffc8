/** POSIX descriptors and inotify. */
@NullMarked
package io.sluice.streams.posix;

import org.jspecify.annotations.NullMarked;
