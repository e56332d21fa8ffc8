package io.sluice.streams;

import javax.net.ssl.SSLException;

/**
 * The stream under a {@link TlsStream} ended before the peer said that it had finished. Every byte read before is
 * authentic, but more may have been sent. A protocol that marks its own end can ignore this.
 */
public final class TlsTruncatedException extends SSLException {
    private static final long serialVersionUID = 1;

    /** Creates the exception. */
    public TlsTruncatedException() {
        super("the connection ended without TLS's close_notify, so what was read may be incomplete");
    }
}
