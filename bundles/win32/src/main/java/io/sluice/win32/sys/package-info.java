/** The Windows functions, constants and structure layouts, which {@code .ci/platforms/headers} checks. */
@NullMarked
package io.sluice.win32.sys;

import org.jspecify.annotations.NullMarked;
