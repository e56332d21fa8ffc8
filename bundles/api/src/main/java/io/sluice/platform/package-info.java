/** The facets of a {@link io.sluice.spi.Platform}: what the streams need of a system beyond a backend. */
@Export
@Version("0.1.0")
@NullMarked
package io.sluice.platform;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
