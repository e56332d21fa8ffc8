/**
 * The life of every call and of every object that takes calls. A {@link io.sluice.streams.queue.CallQueue} owns the order,
 * the deadline and the kept result of one direction, and an {@link io.sluice.streams.queue.IoChannel} opens, cancels and
 * closes. Unless a method says otherwise, it belongs to the loop's thread, here and in the packages beside this one.
 */
@NullMarked
package io.sluice.streams.queue;

import org.jspecify.annotations.NullMarked;
