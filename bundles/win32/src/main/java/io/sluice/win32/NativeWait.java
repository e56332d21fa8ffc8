package io.sluice.win32;

import com.sun.jna.CallbackReference;
import com.sun.jna.CallbackThreadInitializer;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.NativeAccess;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A {@code PTP_WAIT}. Its context is a token that is never reused, so a callback after the close reaches nothing. */
final class NativeWait implements Kernel.Wait {
    private static final Map<Long, Runnable> CALLBACKS = new ConcurrentHashMap<>();
    private static final AtomicLong TOKENS = new AtomicLong();

    /** Held for good: JNA frees the entry point when the object is collected. */
    private static final Entry ENTRY = (instance, token, wait, result) -> {
        Runnable callback = CALLBACKS.get(token);
        if (callback != null) {
            callback.run();
        }
    };

    private static final long ENTRY_ADDRESS;

    static {
        // The pool's threads are Windows' own, so they join the JVM as daemons and for one callback only.
        Native.setCallbackThreadInitializer(ENTRY, new CallbackThreadInitializer(true, true, "sluice-wait"));
        ENTRY_ADDRESS = Pointer.nativeValue(CallbackReference.getFunctionPointer(ENTRY));
    }

    /** A {@code PTP_WAIT_CALLBACK}. It is public because JNA calls it by reflection. */
    public interface Entry extends com.sun.jna.Callback {
        /** Runs on a thread of the system's pool. */
        void callback(long instance, long token, long wait, int result);
    }

    private final long token = TOKENS.incrementAndGet();
    private final long wait;

    NativeWait(Runnable callback) {
        long created = NativeAccess.handleOf(Kernel32.CreateThreadpoolWait(ENTRY_ADDRESS, token, 0));
        wait = WinError.orRefuse(NativeKernel.INSTANCE, created, "create a thread-pool wait");
        CALLBACKS.put(token, callback);
    }

    @Override
    public void set(long handle) {
        Kernel32.SetThreadpoolWait(wait, handle, 0);
    }

    @Override
    public void drain() {
        Kernel32.WaitForThreadpoolWaitCallbacks(wait, 0);
    }

    @Override
    public void close() {
        Kernel32.CloseThreadpoolWait(wait);
        CALLBACKS.remove(token);
    }
}
