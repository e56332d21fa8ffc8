package io.sluice.contract.tls;

import io.sluice.contract.streams.StreamContract;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Tls;
import io.sluice.streams.TlsStream;
import java.io.IOException;

class TlsStreamTest extends StreamContract {
    @Override
    protected Link open() throws IOException {
        Loops.Pair<TlsStream> tls = Tls.over(loops.tcp(), "TLSv1.3");
        return new Link(tls.near(), tls.far());
    }
}
