/** TLS over other streams: the engine, the records that it makes and takes, and the handshake. */
@NullMarked
package io.sluice.streams.tls;

import org.jspecify.annotations.NullMarked;
