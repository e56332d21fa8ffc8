package io.sluice.win32.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Binds on a fake of Winsock's table for one user's sockets without options, in "Using SO_REUSEADDR and
 * SO_EXCLUSIVEADDRUSE": only the very same address is in use.
 */
class ExclusiveBindTest {
    private static final int WSAEADDRINUSE = 10_048;

    private final Set<InetSocketAddress> bound = new HashSet<>();

    @ParameterizedTest
    @CsvSource({"0.0.0.0, 127.0.0.1", "::, ::1", "127.0.0.1, 127.0.0.1", "0.0.0.0, 0.0.0.0"})
    void anAddressThatAnotherSocketServesIsInUse(String first, String second) {
        assertThat(bind(first, 7000)).isZero();

        assertThat(bind(second, 7000)).isEqualTo(WSAEADDRINUSE);

        assertThat(bound).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1, 127.0.0.2, 7000", "0.0.0.0, ::1, 7000", "0.0.0.0, 127.0.0.1, 7001"})
    void anotherAddressProtocolOrPortIsFree(String first, String second, int secondPort) {
        assertThat(bind(first, 7000)).isZero();

        assertThat(bind(second, secondPort)).isZero();
    }

    private int bind(String host, int port) {
        InetSocketAddress address = new InetSocketAddress(host, port);
        return ExclusiveBind.bind(
                address,
                () -> bound.add(address) ? 0 : WSAEADDRINUSE,
                trial -> bound.contains(trial) ? WSAEADDRINUSE : 0);
    }
}
