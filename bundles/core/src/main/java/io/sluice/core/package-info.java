/** The engine, which opens and keeps the reactors of a process, and the scopes through which users reach it. */
@NullMarked
package io.sluice.core;

import org.jspecify.annotations.NullMarked;
