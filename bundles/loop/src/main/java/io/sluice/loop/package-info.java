/** Reactor threads, wakers and the loop executor. */
@Export
@Version("1.0.0")
@NullMarked
package io.sluice.loop;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
