package io.sluice.posix.sys;

import static io.sluice.posix.sys.NativeAccess.result;

import org.jspecify.annotations.Nullable;

/**
 * The system calls that are made for each message or each poll. They go through {@code java.lang.foreign} where the JVM
 * allows that, and otherwise through JNA. An object is for one thread at a time.
 */
public final class HotCalls {
    private static final Object READ = Downcalls.function("read");
    private static final Object WRITE = Downcalls.function("write");
    private static final Object READV = Downcalls.function("readv");
    private static final Object WRITEV = Downcalls.function("writev");
    private static final Object RECV = Downcalls.function("recv");
    private static final Object SEND = Downcalls.function("send");
    private static final Object RECVMSG = Downcalls.function("recvmsg");
    private static final Object SENDMSG = Downcalls.function("sendmsg");
    private static final Object POLL = Downcalls.function("poll");
    private static final Object EPOLL_WAIT = Downcalls.function("epoll_wait");
    private static final Object EPOLL_CTL = Downcalls.function("epoll_ctl");
    private static final Object SYSCALL = Downcalls.function("syscall");

    private final @Nullable Downcalls foreign = Downcalls.ENABLED ? new Downcalls() : null;

    /** Creates the calls, or throws {@code reactor.limit} if direct memory is used up. */
    public HotCalls() {}

    /** Names the way in which this process makes them. */
    public static String binding() {
        return Downcalls.ENABLED ? "java.lang.foreign" : "JNA";
    }

    /** Calls {@code read}. */
    public long read(int fd, long buffer, long count) {
        return foreign != null ? foreign.call(READ, fd, buffer, count, 0) : result(Libc.read(fd, buffer, count));
    }

    /** Calls {@code write}. */
    public long write(int fd, long buffer, long count) {
        return foreign != null ? foreign.call(WRITE, fd, buffer, count, 0) : result(Libc.write(fd, buffer, count));
    }

    /** Calls {@code readv}. */
    public long readv(int fd, long vectors, int count) {
        return foreign != null ? foreign.call(READV, fd, vectors, count, 0) : result(Libc.readv(fd, vectors, count));
    }

    /** Calls {@code writev}. */
    public long writev(int fd, long vectors, int count) {
        return foreign != null ? foreign.call(WRITEV, fd, vectors, count, 0) : result(Libc.writev(fd, vectors, count));
    }

    /** Calls {@code recv}. */
    public long recv(int fd, long buffer, long count, int flags) {
        return foreign != null
                ? foreign.call(RECV, fd, buffer, count, flags)
                : result(Libc.recv(fd, buffer, count, flags));
    }

    /** Calls {@code send}. */
    public long send(int fd, long buffer, long count, int flags) {
        return foreign != null
                ? foreign.call(SEND, fd, buffer, count, flags)
                : result(Libc.send(fd, buffer, count, flags));
    }

    /** Calls {@code recvmsg}. */
    public long recvmsg(int fd, long header, int flags) {
        return foreign != null ? foreign.call(RECVMSG, fd, header, flags, 0) : result(Libc.recvmsg(fd, header, flags));
    }

    /** Calls {@code sendmsg}. */
    public long sendmsg(int fd, long header, int flags) {
        return foreign != null ? foreign.call(SENDMSG, fd, header, flags, 0) : result(Libc.sendmsg(fd, header, flags));
    }

    /** Calls {@code poll}. */
    public int poll(long entries, long count, int timeoutMillis) {
        return foreign != null
                ? foreign.callInt(POLL, entries, count, timeoutMillis, 0)
                : result(Libc.poll(entries, count, timeoutMillis));
    }

    /** Calls {@code epoll_wait}. */
    public int epollWait(int epoll, long events, int maxEvents, int timeoutMillis) {
        return foreign != null
                ? foreign.callInt(EPOLL_WAIT, epoll, events, maxEvents, timeoutMillis)
                : Linux.epollWait(epoll, events, maxEvents, timeoutMillis);
    }

    /** Calls {@code epoll_ctl}. */
    public int epollControl(int epoll, int command, int fd, long event) {
        return foreign != null
                ? foreign.callInt(EPOLL_CTL, epoll, command, fd, event)
                : Linux.epollControl(epoll, command, fd, event);
    }

    /** Makes Linux's system call with this number. */
    public long call(long number, long a, long b, long c, long d, long e, long f) {
        return foreign != null ? foreign.call(SYSCALL, number, a, b, c, d, e, f) : Linux.call(number, a, b, c, d, e, f);
    }
}
