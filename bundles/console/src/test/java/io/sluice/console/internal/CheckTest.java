package io.sluice.console.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Reactor;
import io.sluice.api.Reactors;
import io.sluice.console.internal.Finding.Level;
import io.sluice.internal.FailedLoops;
import io.sluice.loop.EventLoop;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Only the blocking backend is on this class path, and it is not among the configured ones. */
class CheckTest {
    private final StatusReader reader = new StatusReader(List::of);

    @Test
    void missingBackendsAreCriticalUnlessEveryReactorHasOneOfItsOwn() {
        assertFinds(Check.BACKEND, Level.CRITICAL, "epoll: it is not installed");
        try (Reactor reactor = Reactors.shared().withCapacity(8, "blocking")) {
            assertThat(reactor.isOpen()).isTrue();
            assertFinds(Check.BACKEND, Level.WARN, "none of the configured backends");
        }
    }

    @Test
    void timersAreNearTheLimitFromNineTenths() {
        try (Reactor reactor = Reactors.shared().withCapacity(100, "blocking")) {
            for (int i = 0; i < 89; i++) {
                reactor.scheduleAfter(Duration.ofDays(1), i);
            }
            assertFinds(Check.CAPACITY, Level.OK, "no table");

            reactor.scheduleAfter(Duration.ofDays(1), 0);
            assertFinds(Check.CAPACITY, Level.WARN, "of application has 90 of 100 timers");
            assertThat(reader.reactor(reactor.status().id()).usedPercent()).isEqualTo(90);
        }
    }

    @Test
    void aLoopsQueueCounts() {
        try (EventLoop loop = EventLoop.open(8, "blocking")) {
            for (int i = 0; i < 1000; i++) {
                loop.execute(() -> {});
            }
            assertFinds(Check.CAPACITY, Level.WARN, "1000 of 1024 queued tasks");
        }
    }

    @Test
    void aFailedLoopIsCritical() {
        FailedLoops.add(-1, "a loop has failed");
        try {
            assertFinds(Check.LOOPS, Level.CRITICAL, "a loop has failed");
        } finally {
            FailedLoops.clear(-1);
        }
    }

    private void assertFinds(Check check, Level level, String text) {
        assertThat(check.run(reader)).singleElement().satisfies(finding -> {
            assertThat(finding.level()).isEqualTo(level);
            assertThat(finding.message()).contains(text);
        });
    }
}
