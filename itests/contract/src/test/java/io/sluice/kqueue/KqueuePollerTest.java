package io.sluice.kqueue;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.contract.support.Fixture;
import io.sluice.posix.Poller;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.Kqueues;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The calls that the poller makes, and what it does when a change fails. */
@Tag("posix")
@Tag("kqueue")
class KqueuePollerTest implements Poller.Listener, Kqueues {
    @RegisterExtension
    final Fixture fixture = new Fixture();

    private final Kqueues kernel = StandInBackend.kernel();
    private final List<Integer> changesPerCall = new ArrayList<>();
    private final List<Long> ready = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private KqueuePoller poller;

    private record Keyed(long id, int slot, NativeHandle handle, Interest interest) implements Target {}

    @BeforeEach
    void openPoller() {
        poller = new KqueuePoller(this, 8);
        changesPerCall.clear();
    }

    @AfterEach
    void closePoller() {
        poller.close();
    }

    @Test
    void changesTravelWithTheWaitAndKeysOfSixtyFourBitsComeBack() throws IOException {
        add(0x7123_4567_89AB_CDE1L, socket(), Interest.WRITE);
        add(0x0FED_CBA9_8765_4325L, socket(), Interest.WRITE);

        poller.await(System.nanoTime(), 8, this);

        assertThat(changesPerCall).containsExactly(2);
        assertThat(ready).containsExactlyInAnyOrder(0x7123_4567_89AB_CDE1L, 0x0FED_CBA9_8765_4325L);
    }

    @Test
    void aWriteFilterIsAskedForOnlyWhileItIsNeeded() throws IOException {
        Target target = add(1, socket(), Interest.READ);
        poller.poll(8, this);
        poller.change(target, Interest.READ, Interest.READ.with(Interest.WRITE));
        poller.change(target, Interest.READ.with(Interest.WRITE), Interest.READ);
        poller.poll(8, this);

        assertThat(changesPerCall).containsExactly(1, 0);
        assertThat(ready).isEmpty();
    }

    @Test
    void aTargetThatIsRemovedBeforeTheWaitNeverReachesTheKernel() throws IOException {
        poller.remove(add(1, socket(), Interest.WRITE), Interest.WRITE);
        poller.poll(8, this);

        assertThat(changesPerCall).containsExactly(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 32})
    void aChangeThatFailsIsReportedOnceAndCostsNoOtherItsPlace(int budget) throws IOException {
        List<HandlePair> lower = List.of(fixture.socketPair(), fixture.socketPair());
        List<OwnedHandle> sockets = List.of(socket(), socket(), socket(), socket(), socket());
        for (int i = 0; i < sockets.size(); i++) {
            add(4 * i + 1, sockets.get(i), Interest.WRITE);
        }
        // A file that the JVM opens meanwhile gets one of these numbers, and the next two stay closed.
        lower.forEach(HandlePair::close);
        sockets.get(1).close();
        sockets.get(3).close();

        for (int round = 0; round < 5; round++) {
            poller.poll(budget, this);
        }

        assertThat(failures).containsExactlyInAnyOrder("5 EBADF", "13 EBADF");
        assertThat(ready).containsOnly(1L, 9L, 17L);
    }

    @Test
    void moreChangesThanOneListHoldsAreAllMade() throws IOException {
        for (int i = 0; i < 80; i++) {
            add(4 * i + 1, socket(), Interest.WRITE);
        }

        for (int round = 0; round < 10; round++) {
            poller.poll(8, this);
        }

        assertThat(ready).hasSize(80).doesNotHaveDuplicates();
    }

    @Override
    public void ready(long id, Interest conditions) {
        ready.add(id);
    }

    @Override
    public void failed(long id, int code) {
        failures.add(id + " " + Errno.name(code));
    }

    @Override
    public void woken() {
        failures.add("woken for nothing");
    }

    @Override
    public Abi abi() {
        return kernel.abi();
    }

    @Override
    public int open() {
        return kernel.open();
    }

    @Override
    public int call(int queue, long changes, int changeCount, long events, int eventRoom, long timeout) {
        changesPerCall.add(changeCount);
        return kernel.call(queue, changes, changeCount, events, eventRoom, timeout);
    }

    @Override
    public void close(int queue) {
        kernel.close(queue);
    }

    private OwnedHandle socket() throws IOException {
        return fixture.socketPair().first();
    }

    private Target add(long id, OwnedHandle handle, Interest interest) {
        Target target = new Keyed(id, 0, (NativeHandle) handle, interest);
        assertThat(poller.add(target, interest)).isTrue();
        return target;
    }
}
