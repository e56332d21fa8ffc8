package io.sluice.posix;

import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Operation;
import io.sluice.spi.Target;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;

/** An operation on one small buffer that keeps what a driver reports. */
final class RecordedOperation implements Operation {
    final List<Object> reports = new ArrayList<>();
    Interest interest = Interest.NONE;
    SocketAddress address;

    private final DirectBuffer buffer = DirectBuffer.allocate(8, 1);
    private final OperationKind kind;
    private final Target target;

    /** A registration that is alone in its reactor. */
    record Sole(long id, int slot, NativeHandle handle, Interest interest) implements Target {
        Sole(OwnedHandle handle, Interest interest) {
            this(1, 0, (NativeHandle) handle, interest);
        }
    }

    RecordedOperation(OperationKind kind, Target target) {
        this.kind = kind;
        this.target = target;
    }

    @Override
    public long id() {
        return 2;
    }

    @Override
    public int slot() {
        return 0;
    }

    @Override
    public OperationKind kind() {
        return kind;
    }

    @Override
    public Target target() {
        return target;
    }

    @Override
    public int bufferCount() {
        return 1;
    }

    @Override
    public DirectBuffer buffer(int index) {
        return buffer;
    }

    @Override
    public int offset(int index) {
        return 0;
    }

    @Override
    public int length(int index) {
        return buffer.capacity();
    }

    @Override
    public DirectBufferPool pool() {
        return null;
    }

    @Override
    public long position() {
        return 0;
    }

    @Override
    public Interest interest() {
        return interest;
    }

    @Override
    public SocketAddress address() {
        return address;
    }

    @Override
    public boolean isCancelling() {
        return false;
    }

    @Override
    public void markNonBlockingCall() {
        throw new AssertionError("every call of a readiness driver is one");
    }

    @Override
    public void complete(long result) {
        reports.add(result);
    }

    @Override
    public void completePooled(DirectBuffer taken, int bytes) {
        reports.add(taken);
    }

    @Override
    public void completeWait(Interest ready) {
        reports.add(ready);
    }

    @Override
    public void completeAccept(NativeHandle socket) {
        reports.add(socket);
    }

    @Override
    public void completeReceive(int bytes, SocketAddress sender, boolean truncated) {
        reports.add(sender);
    }

    @Override
    public void fail(OsError error, long progress) {
        reports.add(error.name() + " " + error.kind());
    }

    @Override
    public void refuse(ReactorException refusal) {
        reports.add(refusal.code());
    }

    @Override
    public void completeCancelled() {
        reports.add("cancelled");
    }
}
