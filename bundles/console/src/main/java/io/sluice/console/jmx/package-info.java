/**
 * The JMX beans and their rows. Only open types cross the wire, so a client needs this package for proxies alone. A read
 * never waits for a reactor, and throws {@link java.lang.IllegalStateException} if it needs {@code io.sluice.core} and
 * that is not active.
 */
@Export
@Version("1.0.0")
@NullMarked
package io.sluice.console.jmx;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
