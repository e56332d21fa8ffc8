/** Sockets: connections, listeners, datagrams, and connecting by name. */
@NullMarked
package io.sluice.streams.net;

import org.jspecify.annotations.NullMarked;
