package io.sluice.win32;

import io.sluice.api.OperationKind;
import io.sluice.spi.Operation;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.NativeAccess;
import java.lang.ref.Reference;

/** A positional read or write that a pool worker waits for, on an overlapped handle or a synchronous one. */
final class BlockingTransfer {
    private BlockingTransfer() {}

    static long perform(long handle, Operation operation) {
        Block overlapped = new Block(Layout.OVERLAPPED);
        long event = NativeAccess.handleOf(Kernel32.CreateEventW(0, 1, 0, null));
        if (event < 0) {
            return event;
        }
        try {
            overlapped
                    .bytes
                    .putLong(Layout.OVERLAPPED_POSITION, operation.position())
                    .putLong(Layout.OVERLAPPED_EVENT, event | PortBindings.NO_PACKET);
            long buffer = Block.addressOf(operation.buffer(0)) + operation.offset(0);
            int error = operation.kind() == OperationKind.READ_AT
                    ? NativeKernel.INSTANCE.read(handle, buffer, operation.length(0), overlapped.address)
                    : NativeKernel.INSTANCE.write(handle, buffer, operation.length(0), overlapped.address);
            int[] moved = new int[1];
            if (error == 0 || error == WinError.ERROR_IO_PENDING.code) {
                error = NativeAccess.errorOf(Kernel32.GetOverlappedResult(handle, overlapped.address, moved, 1));
            }
            return error == 0 || error == WinError.ERROR_HANDLE_EOF.code ? moved[0] : -error;
        } finally {
            Kernel32.CloseHandle(event);
            Reference.reachabilityFence(overlapped);
        }
    }
}
