package io.sluice.streams.net;

import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.spi.DatagramTransfers;
import io.sluice.spi.Datagrams;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.NativeHandle;
import io.sluice.streams.Datagram;
import io.sluice.streams.DatagramCallback;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.IoChannel;
import io.sluice.streams.queue.OutputQueue;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A UDP socket. The forms are safe from any thread. */
public final class UdpChannel extends IoChannel {
    /** The receiving side. */
    public final CallQueue receives = new CallQueue(this);

    /** The sending side. */
    public final OutputQueue sends = new OutputQueue(this);

    private @Nullable DatagramTransfers transfers;

    /** Creates a closed socket. */
    public UdpChannel(EventLoop loop) {
        super(loop);
    }

    /** The callback form. */
    public void receive(IoBuffer buffer, long deadline, DatagramCallback callback) {
        BufferReceive call = receives.reusable() instanceof BufferReceive used ? used : new BufferReceive();
        receives.submit(call.prepare((DirectBuffer) buffer, deadline, callback));
    }

    /** The future form, or the call behind a blocking one. */
    public CallFuture<Datagram> receive(ByteBuffer destination, Duration timeout, boolean blocking) {
        if (Arguments.present(destination, "destination").isReadOnly()) {
            throw Arguments.invalid("the destination is read-only");
        }
        CallFuture<Datagram> future = new CallFuture<>(loop(), blocking);
        return future.submit(receives, new FutureReceive(destination, Deadlines.after(timeout), future));
    }

    /** The callback form. */
    public void send(IoBuffer buffer, @Nullable InetSocketAddress to, long deadline, IoCallback callback) {
        BufferSend call = sends.reusable() instanceof BufferSend used ? used : new BufferSend();
        sends.submit(call.prepare((DirectBuffer) buffer, to, deadline, callback));
    }

    /** The future form, or the call behind a blocking one. */
    public CallFuture<Integer> send(
            ByteBuffer source, @Nullable InetSocketAddress to, Duration timeout, boolean blocking) {
        CallFuture<Integer> future = new CallFuture<>(loop(), blocking);
        return future.submit(
                sends, new FutureSend(Arguments.present(source, "source"), to, Deadlines.after(timeout), future));
    }

    /** Receives a batch. */
    public void receive(Datagrams batch, long deadline, IoCallback callback) {
        BatchReceive call = receives.reusable() instanceof BatchReceive used ? used : new BatchReceive();
        receives.submit(call.prepare(batch, deadline, callback));
    }

    /** Sends a batch. */
    public void send(Datagrams batch, long deadline, IoCallback callback) {
        BatchSend call = sends.reusable() instanceof BatchSend used ? used : new BatchSend();
        sends.submit(call.prepare(batch, deadline, callback));
    }

    /** Returns the system's calls for batches, or null if it has none or there is no memory for them. */
    @Nullable
    DatagramTransfers transfers() {
        NativeHandle socket = heldHandle();
        try {
            if (transfers == null && socket != null) {
                transfers = socket.newDatagramTransfers();
            }
        } catch (ReactorException noMemory) {
            // The datagrams move one at a time.
        }
        return transfers;
    }

    @Override
    protected boolean anyQueue(Predicate<CallQueue> test) {
        return test.test(receives) || test.test(sends);
    }

    @Override
    protected String kind() {
        return "UDP socket";
    }

    @Override
    protected void check(OwnedHandle handle) {
        require(OwnedHandle.Type.DATAGRAM_SOCKET, handle, "a DATAGRAM_SOCKET");
        try {
            if (!(SocketCalls.sockets(this).localAddress(handle) instanceof InetSocketAddress)) {
                throw new ReactorException(
                        ErrorCode.UNSUPPORTED_PLATFORM, handle + " is not an IP socket; use a PosixDescriptor");
            }
        } catch (IOException unbound) {
            // Windows names no address before a bind, and has no other datagram sockets.
        }
    }

    @Override
    protected void assigned(OwnedHandle handle) {
        transfers = null;
        SocketCalls.nameByLocalAddress(this, handle);
    }
}
