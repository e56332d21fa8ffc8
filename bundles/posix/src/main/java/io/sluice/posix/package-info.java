/** The driver that readiness backends share, and the parts of it that io_uring uses too; not for applications. */
@Export
@Version("1.0.0")
@NullMarked
package io.sluice.posix;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
