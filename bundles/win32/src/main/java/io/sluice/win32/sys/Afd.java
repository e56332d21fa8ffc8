package io.sluice.win32.sys;

import io.sluice.api.Interest;
import java.nio.ByteBuffer;

/**
 * The poll request of the socket driver, which {@code select} is built on. No public header declares it; the JDK's own
 * selector has used it since Java 17.
 */
public final class Afd {
    public static final String DEVICE = "\\Device\\Afd\\Sluice";
    public static final int IOCTL_POLL = 0x1_2024;

    /** The size of an {@code AFD_POLL_INFO} for one socket. */
    public static final int INFO = 32;

    private static final int TIMEOUT = 0;
    private static final int COUNT = 8;
    private static final int SOCKET = 16;
    private static final int EVENTS = 24;

    private static final int RECEIVE = 1;
    private static final int RECEIVE_EXPEDITED = 2;
    private static final int SEND = 4;
    private static final int DISCONNECT = 8;
    private static final int ABORT = 0x10;
    private static final int LOCAL_CLOSE = 0x20;
    private static final int ACCEPT = 0x80;
    private static final int CONNECT_FAIL = 0x100;

    private static final int READABLE = RECEIVE | ACCEPT | DISCONNECT;
    private static final int BROKEN = ABORT | CONNECT_FAIL | LOCAL_CLOSE;

    /** What a socket is ready for once no call on it can block any more. */
    public static final Interest FAILED =
            Interest.READ.with(Interest.WRITE).with(Interest.ERROR).with(Interest.HANGUP);

    private Afd() {}

    /** Writes the question, into memory that is zero. */
    public static void ask(ByteBuffer information, long socket, Interest interest) {
        int events = BROKEN
                | (interest.includesAny(Interest.READ) ? READABLE : 0)
                | (interest.includesAny(Interest.WRITE) ? SEND : 0)
                | (interest.includesAny(Interest.PRIORITY) ? RECEIVE_EXPEDITED : 0);
        information
                .putLong(TIMEOUT, Long.MAX_VALUE)
                .putInt(COUNT, 1)
                .putLong(SOCKET, socket)
                .putInt(EVENTS, events);
    }

    /** Reads the answer. */
    public static Interest answer(ByteBuffer information) {
        int events = information.getInt(COUNT) == 0 ? 0 : information.getInt(EVENTS);
        return ((events & BROKEN) != 0 ? FAILED : Interest.NONE)
                .with((events & READABLE) != 0 ? Interest.READ : Interest.NONE)
                .with((events & SEND) != 0 ? Interest.WRITE : Interest.NONE)
                .with((events & RECEIVE_EXPEDITED) != 0 ? Interest.PRIORITY : Interest.NONE);
    }
}
