package io.sluice.contract.reactor;

import io.sluice.api.HandlePair;
import io.sluice.contract.support.Fixture;
import java.io.IOException;

/** The two kinds of byte stream that every system has. */
enum Link {
    PIPE,
    SOCKETS;

    /** Opens one. Bytes flow from its second handle to its first. */
    HandlePair open(Fixture fixture) throws IOException {
        return this == PIPE ? fixture.pipe() : fixture.socketPair();
    }
}
