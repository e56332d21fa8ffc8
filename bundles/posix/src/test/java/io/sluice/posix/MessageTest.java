package io.sluice.posix;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.Pointer;
import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.posix.handle.AddressCodec;
import io.sluice.posix.handle.PosixSockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageTest {
    @RegisterExtension
    final Opened opened = new Opened();

    /** FreeBSD 15 refuses the wildcard, which is the local address of a listener that has it. */
    @ParameterizedTest
    @CsvSource({
        "CONNECT, INET, 0.0.0.0, 127.0.0.1",
        "CONNECT, INET6, 0.0.0.0, 127.0.0.1",
        "CONNECT, INET6, ::, ::1",
        "SEND, INET, 0.0.0.0, 127.0.0.1",
        "SEND, INET6, ::, ::1",
        "SEND, INET, 127.0.0.2, 127.0.0.2"
    })
    void theKernelIsGivenLoopbackForAWildcardDestination(
            OperationKind kind, StandardProtocolFamily family, InetAddress asked, InetAddress given)
            throws IOException {
        OwnedHandle socket = opened.keep(new PosixSockets().datagram(family));
        RecordedOperation operation = new RecordedOperation(kind, new RecordedOperation.Sole(socket, Interest.NONE));
        operation.address = new InetSocketAddress(asked, 7000);
        Message message = new Message();

        // A socket remembers where it last sent to.
        for (int use = 0; use < 2; use++) {
            message.describe(operation);

            assertThat(AddressCodec.CURRENT.decode(
                            new Pointer(message.name())
                                    .getByteBuffer(0, message.nameLength())
                                    .order(ByteOrder.nativeOrder()),
                            message.nameLength()))
                    .isEqualTo(new InetSocketAddress(given, 7000));
        }
    }
}
