/**
 * What backends and platforms implement. Applications do not use this package, and it is versioned on its own.
 *
 * <p>To add a backend:
 *
 * <ol>
 *   <li>Implement {@link io.sluice.spi.Driver}; on a POSIX system with a readiness call, implement the smaller {@code
 *       Poller} of {@code io.sluice.posix} and use that bundle's driver.
 *   <li>Implement {@link io.sluice.spi.Backend}, and offer that one class as a Declarative Services component and as a
 *       {@link java.util.ServiceLoader} provider.
 *   <li>Export no package, map no native function, start no thread, and require {@code osgi.native} for the systems
 *       that it runs on.
 *   <li>Run the contract suite on it.
 * </ol>
 */
@Export
@Version("1.0.0")
@NullMarked
package io.sluice.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
