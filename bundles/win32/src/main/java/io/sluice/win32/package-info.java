/**
 * The completion port and the calls on it, for the {@code iocp} backend. Applications do not use this package.
 *
 * <p>A handle is tied to its completion port, and the kernel writes to an OVERLAPPED until its packet is queued. So the
 * {@link io.sluice.win32.Port} and all that it takes to end an operation are here, and outlive the backend's bundle.
 *
 * <p>Unless it says otherwise, a method of this bundle that returns an {@code int} returns a Windows error code, 0 for
 * success, and one that returns a {@code long} returns a handle or a count, or else the negated error code.
 */
@Export
@Version("1.0.0")
@NullMarked
package io.sluice.win32;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
