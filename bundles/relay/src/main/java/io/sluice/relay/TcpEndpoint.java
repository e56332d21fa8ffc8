package io.sluice.relay;

import io.sluice.loop.EventLoop;
import io.sluice.streams.Listener;
import io.sluice.streams.SocketSetup;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code tcp:HOST:PORT}, to listen on or to connect to.
 *
 * @param address resolved if the host is a literal; a name is looked up each time that it is used
 */
record TcpEndpoint(InetSocketAddress address) implements Entrance, Target {
    private static final Pattern FORM = Pattern.compile("(\\[[\\w.%-]*:[\\w:.%-]*]|[\\w.-]+)\\s*:\\s*(\\d{1,5})");
    private static final Pattern NUMERIC = Pattern.compile("[\\d.]+");
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");

    /** The system shortens this to its own limit. */
    private static final int LONGEST_BACKLOG = 65_535;

    private static final SocketSetup SETUP = new TcpSetup();

    /** Parses {@code HOST:PORT} without a lookup, or throws {@link IllegalArgumentException}. */
    static TcpEndpoint parse(String text, int lowestPort) {
        Matcher form = FORM.matcher(text);
        if (!form.matches() || Integer.parseInt(form.group(2)) < lowestPort) {
            throw new IllegalArgumentException(text);
        }
        String host = form.group(1).toLowerCase(Locale.ROOT);
        int port = Integer.parseInt(form.group(2));
        if (!host.startsWith("[") && !NUMERIC.matcher(host).matches()) {
            return new TcpEndpoint(InetSocketAddress.createUnresolved(host, port));
        }
        // The JDK would read a slip such as 127.0.1 as some other address.
        if (!host.startsWith("[") && !IPV4.matcher(host).matches()) {
            throw new IllegalArgumentException(text);
        }
        InetSocketAddress literal = new InetSocketAddress(host, port);
        if (literal.isUnresolved()) {
            throw new IllegalArgumentException(text);
        }
        return new TcpEndpoint(literal);
    }

    @Override
    public boolean needsLookUp() {
        return address.isUnresolved();
    }

    @Override
    public Entrance resolve() throws UnknownHostException {
        if (!needsLookUp()) {
            return this;
        }
        return new TcpEndpoint(
                new InetSocketAddress(InetAddress.getByName(address.getHostString()), address.getPort()));
    }

    @Override
    public Listener<?> listen(EventLoop loop) throws IOException {
        return TcpListener.open(loop, address, LONGEST_BACKLOG, SETUP);
    }

    @Override
    public boolean mayCollide(Entrance other) {
        return other instanceof TcpEndpoint tcp
                && tcp.address.getPort() == address.getPort()
                && (equals(tcp) || isAnyHost() || tcp.isAnyHost());
    }

    @Override
    public Listener<?> newListener(EventLoop loop) {
        return new TcpListener(loop);
    }

    @Override
    public String describe(Listener<?> listener) throws IOException {
        return new TcpEndpoint((InetSocketAddress) listener.localAddress()).toString();
    }

    @Override
    public void open(Session session) {
        TcpStream.connect(session.loop(), address, SETUP, Session.CONNECT_TIMEOUT, session::connected);
    }

    @Override
    public String toString() {
        String host = address.getHostString();
        return "tcp:" + (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }

    private boolean isAnyHost() {
        return address.getAddress().isAnyLocalAddress();
    }
}
