/**
 * The POSIX functions and structures. This package is for backends, which may map no native function themselves;
 * applications do not use it.
 *
 * <p>A method that stands for a system call returns the call's result, or the negated {@code errno}. Every number comes
 * from the system's {@link io.sluice.posix.sys.Abi} table. Most classes bind native code when they are first used, so
 * call {@link io.sluice.posix.sys.NativeAccess#require} before any other.
 *
 * <p>A class of this bundle with native methods must bind on every system, unless its name starts with {@code Linux} or
 * {@code Bsd}. {@code .ci/platforms/headers} checks that, and every table, against each system's own headers.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.sluice.posix.sys;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
