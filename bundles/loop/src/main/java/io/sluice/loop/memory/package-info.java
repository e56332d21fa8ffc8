/** The allocator behind {@link io.sluice.loop.LoopMemory}. For Sluice's own bundles only. */
@Export
@Version("0.1.0")
@NullMarked
package io.sluice.loop.memory;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
