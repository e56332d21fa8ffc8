/** Helpers for Sluice's own bundles only. They change without notice. */
@Export
@Version("0.1.0")
@NullMarked
package io.sluice.internal;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
