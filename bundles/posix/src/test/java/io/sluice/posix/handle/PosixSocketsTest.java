package io.sluice.posix.handle;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.posix.Opened;
import io.sluice.posix.sys.Abi;
import java.net.BindException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.AccessDeniedException;
import java.util.List;
import net.jqwik.api.Example;

class PosixSocketsTest {
    @Example
    void anIpAddressThatMayNotBeBoundIsABindException() {
        for (String name : List.of("EACCES", "EPERM", "ENODEV")) {
            assertThatThrownBy(() -> PosixSockets.checkBind(-Abi.constant(name), Opened.ANY_LOOPBACK_PORT))
                    .isInstanceOf(BindException.class)
                    .hasMessageContaining(name);
        }
        assertThatThrownBy(() -> PosixSockets.checkBind(-Abi.constant("EACCES"), UnixDomainSocketAddress.of("x")))
                .isInstanceOf(AccessDeniedException.class);
    }
}
