package io.sluice.iouring;

import io.sluice.posix.sys.Abi;

/** What a submission entry can ask for. */
final class Opcode {
    static final int ACCEPT = named("ACCEPT");
    static final int ASYNC_CANCEL = named("ASYNC_CANCEL");
    static final int CONNECT = named("CONNECT");
    static final int FSYNC = named("FSYNC");
    static final int POLL_ADD = named("POLL_ADD");
    static final int READ = named("READ");
    static final int READV = named("READV");
    static final int RECV = named("RECV");
    static final int RECVMSG = named("RECVMSG");
    static final int SEND = named("SEND");
    static final int SENDMSG = named("SENDMSG");
    static final int TIMEOUT = named("TIMEOUT");
    static final int WRITE = named("WRITE");
    static final int WRITEV = named("WRITEV");

    private Opcode() {}

    private static int named(String name) {
        return Abi.constant("IORING_OP_" + name);
    }
}
