package io.sluice.win32.platform;

import io.sluice.internal.Wildcards;
import io.sluice.win32.WinError;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;

/**
 * Keeps a bind from taking another socket's traffic. Windows lets one address be bound over the wildcard socket of the
 * same user, even with {@code SO_EXCLUSIVEADDRUSE} on the newcomer. It does refuse a second wildcard, so that is tried
 * first. The option is not set on listeners either, since their port could then stay taken while a connection lasts.
 */
final class ExclusiveBind {
    private ExclusiveBind() {}

    /**
     * Returns 0 or an error code. Binds take turns, since one would find another's trial in its way.
     *
     * @param trial binds a new socket with no options, and closes it
     */
    static synchronized int bind(SocketAddress address, IntSupplier bind, ToIntFunction<InetSocketAddress> trial) {
        int error = Wildcards.covering(address).map(trial::applyAsInt).orElse(0);
        return error == WinError.WSAEADDRINUSE.code ? error : bind.getAsInt();
    }
}
