package io.sluice.spi;

import java.io.IOException;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Calls on a UDP socket that each move several datagrams, never block and need no driver. They are for the thread of the
 * socket's reactor, and do nothing once the socket has left that.
 */
@ProviderType
public interface DatagramTransfers {
    /** Sends some of the first datagrams, leaves them in the row, and returns their number, which may be 0. */
    int send(Datagrams datagrams) throws IOException;

    /** Appends some of the datagrams that have arrived, if the row has room. */
    void receive(Datagrams datagrams) throws IOException;
}
