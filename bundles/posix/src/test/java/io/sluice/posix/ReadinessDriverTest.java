package io.sluice.posix;

import static io.sluice.api.OperationKind.READ;
import static io.sluice.api.OperationKind.WAIT;
import static io.sluice.api.OperationKind.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.PollArray;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import io.sluice.spi.Operation;
import io.sluice.spi.Target;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the driver asks of its poller, with real descriptors and a poller that reports what the test tells it to. */
class ReadinessDriverTest {
    @RegisterExtension
    final Opened opened = new Opened();

    private final List<Interest> changes = new ArrayList<>();
    private final List<Interest> standing = new ArrayList<>();
    private final Driver driver = new ReadinessDriver(new Host(), ScriptedPoller::new);
    private Consumer<Poller.Listener> nextFindings = listener -> {};
    private int changeResult;
    private int sleeps;
    private Target target;

    @Test
    void aBusyStreamCostsNoChangeAndNoReadBeforeReadiness() throws IOException {
        HandlePair pair = opened.socketPair();
        attach(pair.first(), Interest.NONE);
        driver.cancel(submit(READ));

        for (int message = 0; message < 20; message++) {
            Opened.write(pair.second(), 3);
            // The peer was quick: its message is reported twice before anyone asks for it.
            report(Interest.READ);
            report(Interest.READ);
            RecordedOperation read = submit(READ);
            assertThat(read.reports).isEmpty();
            report(Interest.READ);
            assertThat(read.reports).containsExactly(3L);
            assertThat(submit(WRITE).reports).containsExactly(8L);
        }

        assertThat(changes).isEmpty();
    }

    @Test
    void interestThatNobodyClaimsIsDroppedAndTheNextReadGoesAtOnce() throws IOException {
        HandlePair pair = opened.socketPair();
        attach(pair.first(), Interest.NONE);
        driver.cancel(submit(READ));
        Opened.write(pair.second(), 3);

        for (int poll = 0; poll < 3; poll++) {
            report(Interest.READ);
        }

        assertThat(changes).containsExactly(Interest.NONE);
        assertThat(submit(READ).reports).containsExactly(3L);
    }

    @Test
    void unwantedWritabilityIsDroppedEvenWhileInputIsWanted() throws IOException {
        attach(opened.socketPair().first(), Interest.READ);
        driver.cancel(await(Interest.WRITE));

        for (int poll = 0; poll < 3; poll++) {
            report(Interest.READ.with(Interest.WRITE));
        }

        assertThat(changes).endsWith(Interest.READ);
    }

    @Test
    void aPriorityWaitTakesAnErrorAsItsEventAndTouchesNoFlag() throws IOException {
        attach(opened.pipe().first(), Interest.NONE);
        RecordedOperation wait = await(Interest.PRIORITY);

        report(Interest.PRIORITY.with(Interest.ERROR));

        assertThat(wait.reports).containsExactly(Interest.PRIORITY.with(Interest.ERROR));
        assertThat(Opened.hasFlag(target.handle(), "F_GETFL", "O_NONBLOCK")).isFalse();
    }

    @Test
    void aHangUpThatHasPassedLeavesTheReadWaiting() throws IOException {
        attach(opened.pipe().first(), Interest.NONE);
        RecordedOperation read = submit(READ);

        report(Interest.READ.with(Interest.HANGUP));

        assertThat(read.reports).isEmpty();
    }

    @Test
    void aRefusedChangeFailsTheOperationThatNeededIt() throws IOException {
        attach(opened.pipe().first(), Interest.NONE);
        changeResult = -Abi.constant("ENOMEM");

        assertThat(submit(READ).reports).containsExactly("ENOMEM EXHAUSTED");
    }

    @Test
    void aChangeThatFailsLaterEndsEveryWaiterAndIsAskedForAgain() throws IOException {
        attach(opened.pipe().first(), Interest.PRIORITY);
        RecordedOperation read = submit(READ);

        nextFindings = listener -> listener.failed(target.id(), Errno.EBADF);
        driver.poll(1);
        submit(READ);

        assertThat(read.reports).containsExactly("EBADF OTHER");
        assertThat(standing).containsExactly(Interest.ERROR);
        assertThat(changes).endsWith(Interest.NONE, Interest.READ.with(Interest.PRIORITY));
    }

    @Test
    void aWakeThatAPollUsedUpStillEndsTheNextWait() {
        nextFindings = Poller.Listener::woken;
        driver.poll(1);

        driver.await(Driver.NO_DEADLINE, 1);
        assertThat(sleeps).isZero();
        driver.await(Driver.NO_DEADLINE, 1);
        assertThat(sleeps).isOne();
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "relies on a loopback connect that does not finish at once")
    void aConnectThatIsSubmittedAgainReportsHowTheFirstAttemptEnded() throws IOException {
        OwnedHandle listener = opened.listener();
        SocketAddress address = Opened.PLATFORM.sockets().localAddress(listener);

        assertThat(connectTwice(address)).containsExactly("cancelled", 0L);
        listener.close();
        assertThat(connectTwice(address)).containsExactly("cancelled", "ECONNREFUSED CONNECT_FAILED");
    }

    private List<Object> connectTwice(SocketAddress address) throws IOException {
        attach(opened.tcp(), Interest.NONE);
        RecordedOperation connect = new RecordedOperation(OperationKind.CONNECT, target);
        connect.address = address;
        driver.submit(connect);
        driver.cancel(connect);
        PollArray settled = new PollArray(64);
        settled.set(0, (int) target.handle().raw(), Interest.WRITE);
        assertThat(settled.poll(1, TimeUnit.MINUTES.toNanos(1))).isOne();

        Driver successor = new ReadinessDriver(new Host(), ScriptedPoller::new);
        successor.attach(target);
        successor.submit(connect);
        return connect.reports;
    }

    private void attach(OwnedHandle handle, Interest interest) {
        target = new RecordedOperation.Sole(handle, interest);
        driver.attach(target);
    }

    private RecordedOperation submit(OperationKind kind) {
        RecordedOperation operation = new RecordedOperation(kind, target);
        driver.submit(operation);
        return operation;
    }

    private RecordedOperation await(Interest interest) {
        RecordedOperation wait = new RecordedOperation(WAIT, target);
        wait.interest = interest;
        driver.submit(wait);
        return wait;
    }

    private void report(Interest ready) {
        nextFindings = listener -> listener.ready(target.id(), ready);
        driver.poll(1);
    }

    private final class ScriptedPoller implements Poller {
        @Override
        public boolean add(Target added, Interest interest) {
            return true;
        }

        @Override
        public int change(Target changed, Interest from, Interest to) {
            changes.add(to);
            return changeResult;
        }

        @Override
        public void remove(Target removed, Interest from) {}

        @Override
        public boolean poll(int maxEvents, Listener listener) {
            nextFindings.accept(listener);
            nextFindings = unused -> {};
            return false;
        }

        @Override
        public boolean await(long deadlineNanos, int maxEvents, Listener listener) {
            sleeps++;
            return poll(maxEvents, listener);
        }

        @Override
        public void wake() {}

        @Override
        public void close() {}
    }

    private final class Host implements DriverHost {
        @Override
        public int capacity() {
            return 1;
        }

        @Override
        public Operation operation(long id) {
            return null;
        }

        @Override
        public Target target(long id) {
            return target;
        }

        @Override
        public void ready(Target reported, Interest ready) {
            standing.add(ready);
        }

        @Override
        public Driver keeper() {
            return null;
        }

        @Override
        public void quarantine(Object memory) {}
    }
}
