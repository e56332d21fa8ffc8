package io.sluice.posix;

import static io.sluice.api.OperationKind.ACCEPT;
import static io.sluice.api.OperationKind.CONNECT;
import static io.sluice.api.OperationKind.READ;
import static io.sluice.api.OperationKind.RECEIVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.NativeBlock;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The kernel's answers that a test cannot provoke at will, handed straight to the rules. */
class ResultMappingTest {
    @RegisterExtension
    final Opened opened = new Opened();

    @Test
    void aListenerOutlivesItsFailedClientsButReportsAShortage() throws IOException {
        RecordedOperation accept = operation(ACCEPT, opened.listener());

        assertThat(after(accept, "ECONNABORTED", "EPROTO", "ENETUNREACH", "EINTR", "EAGAIN"))
                .isEmpty();
        assertThat(after(accept, "EMFILE")).containsExactly("EMFILE EXHAUSTED");
    }

    @Test
    void beingConnectedAlreadyIsSuccessOnlyForTheConnectThatBeganIt() throws IOException {
        RecordedOperation connect = operation(CONNECT, opened.tcp());

        assertThat(after(connect, "EINPROGRESS", "EALREADY", "EISCONN")).containsExactly(0L);
        assertThat(after(connect, "EISCONN")).containsExactly(0L, "EISCONN OTHER");
    }

    @Test
    void theSameErrorMeansWhatItsCallMakesItMean() throws IOException {
        assertThat(after(operation(CONNECT, opened.tcp()), "ETIMEDOUT")).containsExactly("ETIMEDOUT CONNECT_FAILED");
        assertThat(after(operation(CONNECT, opened.tcp()), "EAGAIN")).containsExactly("EAGAIN CONNECT_FAILED");
        assertThat(after(operation(READ, opened.tcp()), "ETIMEDOUT")).containsExactly("ETIMEDOUT CONNECTION_LOST");
        assertThat(after(operation(RECEIVE, opened.udp()), "ECONNREFUSED"))
                .containsExactly("ECONNREFUSED PORT_UNREACHABLE");
        assertThat(after(operation(READ, opened.pipe().first()), "EIO")).containsExactly("EIO OTHER");
    }

    @Test
    void aSendWaitsForRoomButNotForAPort() throws IOException {
        PosixHandle socket = opened.udp();
        RecordedOperation send = operation(OperationKind.SEND, socket);
        send.address = Opened.ANY_LOOPBACK_PORT;
        assertThat(after(send, "EAGAIN")).containsExactly("EAGAIN ADDRESS_UNAVAILABLE");

        send.reports.clear();
        Opened.PLATFORM.sockets().bind(socket, Opened.ANY_LOOPBACK_PORT);
        assertThat(after(send, "EAGAIN")).isEmpty();
    }

    @Test
    void anEmptyDatagramIsNotTheEndOfAStream() throws IOException {
        assertThat(ResultMapping.report(operation(READ, opened.udp()), 0)).isFalse();
    }

    @Test
    void anEmptyPoolMattersOnlyWhileBytesWait() throws IOException {
        for (HandlePair pair : List.of(opened.pipe(), opened.socketPair())) {
            RecordedOperation read = operation(READ, pair.first());
            ReactorException empty = new ReactorException(ErrorCode.LIMIT, "empty");
            assertThat(ResultMapping.reportEmptyPool(read, empty)).isFalse();

            Opened.write(pair.second(), 1);
            pair.second().close();
            ResultMapping.reportEmptyPool(read, empty);
            assertThat(Descriptors.read((int) pair.first().value(), NativeBlock.addressOf(read, 0), 8))
                    .isOne();
            ResultMapping.reportEmptyPool(read, empty);

            assertThat(read.reports).containsExactly(ErrorCode.LIMIT, Event.END_OF_STREAM);
        }
    }

    private static RecordedOperation operation(OperationKind kind, OwnedHandle handle) {
        return new RecordedOperation(kind, new RecordedOperation.Sole(handle, Interest.NONE));
    }

    private static List<Object> after(RecordedOperation operation, String... errors) {
        for (String error : errors) {
            int before = operation.reports.size();
            assertThat(ResultMapping.prepare(operation)).isZero();
            boolean ended = ResultMapping.report(operation, -Abi.constant(error));
            assertThat(operation.reports).hasSize(before + (ended ? 1 : 0));
        }
        return operation.reports;
    }
}
