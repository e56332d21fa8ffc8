package io.sluice.win32;

import io.sluice.api.OperationKind;
import io.sluice.spi.Operation;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.NativeAccess;
import java.lang.ref.Reference;
import java.util.function.LongToIntFunction;

/**
 * A call that its thread waits for, on an overlapped handle or a synchronous one. It queues no packet at the handle's
 * port, and returns the bytes moved or the negated error.
 */
final class BlockingTransfer {
    private BlockingTransfer() {}

    /** Makes a positional read or write. */
    static long perform(long handle, Operation operation) {
        long buffer = Block.addressOf(operation.buffer(0)) + operation.offset(0);
        return await(
                handle,
                operation.position(),
                overlapped -> operation.kind() == OperationKind.READ_AT
                        ? NativeKernel.INSTANCE.read(handle, buffer, operation.length(0), overlapped)
                        : NativeKernel.INSTANCE.write(handle, buffer, operation.length(0), overlapped));
    }

    /** Sends a control code that takes no input. */
    static long control(long handle, int code, long answer, int room) {
        return await(
                handle,
                0,
                overlapped -> NativeAccess.errorOf(
                        Kernel32.DeviceIoControl(handle, code, 0, 0, answer, room, 0, overlapped)));
    }

    private static long await(long handle, long position, LongToIntFunction call) {
        Block overlapped = new Block(Layout.OVERLAPPED);
        long event = NativeAccess.handleOf(Kernel32.CreateEventW(0, 1, 0, null));
        if (event < 0) {
            return event;
        }
        try {
            overlapped
                    .bytes
                    .putLong(Layout.OVERLAPPED_POSITION, position)
                    .putLong(Layout.OVERLAPPED_EVENT, event | PortBindings.NO_PACKET);
            int error = call.applyAsInt(overlapped.address);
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
