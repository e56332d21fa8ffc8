package io.sluice.epoll;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.posix.Poller;
import io.sluice.posix.platform.PosixPlatform;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux has epoll")
class EpollPollerTest implements Poller.Listener {
    private final EpollPoller poller = new EpollPoller(8);
    private final List<Object> found = new ArrayList<>();

    private record Keyed(long id, int slot, NativeHandle handle, Interest interest) implements Target {}

    @AfterEach
    void close() {
        poller.close();
    }

    @Test
    void twoKeysOfSixtyFourBitsArriveIntactInOneBatch() throws IOException {
        try (HandlePair pair = new PosixPlatform().socketPair()) {
            add(0x7123_4567_89AB_CDE1L, pair.first(), Interest.WRITE);
            add(0x0FED_CBA9_8765_4325L, pair.second(), Interest.WRITE);

            poller.poll(8, this);

            assertThat(found).containsExactlyInAnyOrder(0x7123_4567_89AB_CDE1L, 0x0FED_CBA9_8765_4325L);
        }
    }

    @Test
    void aHangUpWithoutInterestIsReportedOnceAtMostUntilInterestReturns() throws IOException {
        try (HandlePair pipe = new PosixPlatform().pipe()) {
            Target target = add(1, pipe.first(), Interest.NONE);
            pipe.second().close();
            poller.poll(8, this);
            found.clear();

            poller.poll(8, this);
            assertThat(found).isEmpty();

            poller.change(target, Interest.NONE, Interest.READ);
            poller.poll(8, this);
            assertThat(found).containsExactly(1L);
        }
    }

    @Test
    void anEarlierDeadlineReplacesALaterOneAndEachWakeCountsOnce() {
        poller.wake();
        poller.await(System.nanoTime() + TimeUnit.DAYS.toNanos(1), 8, this);

        for (int round = 0; round < 3; round++) {
            long deadline = System.nanoTime() + 300_000;
            poller.await(deadline, 8, this);
            assertThat(System.nanoTime() - deadline).isNotNegative();
        }

        assertThat(found).containsExactly("woken");
    }

    @Override
    public void ready(long id, Interest ready) {
        found.add(id);
    }

    @Override
    public void failed(long id, int code) {
        found.add("failed");
    }

    @Override
    public void woken() {
        found.add("woken");
    }

    private Target add(long id, OwnedHandle handle, Interest interest) {
        Target target = new Keyed(id, 0, (NativeHandle) handle, interest);
        assertThat(poller.add(target, interest)).isTrue();
        return target;
    }
}
