package io.sluice.stress;

import static io.sluice.stress.Interleavings.check;
import static io.sluice.stress.Interleavings.explore;
import static io.sluice.stress.Interleavings.race;

import io.sluice.api.ErrorCode;
import io.sluice.api.EventBatch;
import io.sluice.api.OperationContext;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A real reactor's wake signal and lock, against an owner that is on its way to sleep. */
class WakeRaceTest {
    @Test
    void eachWakeupIsFollowedByAPollThatSeesWhatCameBeforeIt() {
        explore(() -> {
            Reactor reactor = new Sleeper().reactor();
            EventBatch batch = reactor.newBatch(1);
            OperationContext context = OperationContext.create();
            AtomicInteger published = new AtomicInteger();
            race(
                    () -> {
                        while (published.get() < 2) {
                            reactor.poll(context, batch);
                        }
                    },
                    () -> {
                        for (int i = 0; i < 2; i++) {
                            published.incrementAndGet();
                            reactor.wakeup();
                        }
                    });
        });
    }

    @Test
    void aCloseEndsThePollAndNoWakeReachesTheClosedDriver() {
        explore(() -> {
            Sleeper driver = new Sleeper();
            Reactor reactor = driver.reactor();
            race(() -> pollUntilRefused(reactor, OperationContext.create()), reactor::close, reactor::wakeup);
            check(driver.closes == 1, "the driver was not closed once");
        });
    }

    @Test
    void theOwnersCloseRacesWithAWakeupAndABackendThatStops() {
        explore(() -> {
            Sleeper driver = new Sleeper();
            Reactor reactor = driver.reactor();
            race(
                    () -> {
                        reactor.poll(OperationContext.create(), reactor.newBatch(1));
                        reactor.close();
                    },
                    reactor::wakeup,
                    () -> {
                        driver.engine.remove(driver);
                        check(driver.closes == 1, "the driver outlived its backend");
                    });
            check(driver.closes == 1, "the driver was closed twice");
        });
    }

    @Test
    void aCancelledContextEndsThePoll() {
        explore(() -> {
            Reactor reactor = new Sleeper().reactor();
            OperationContext context = OperationContext.create();
            race(() -> pollUntilRefused(reactor, context), context::cancel);
        });
    }

    private static void pollUntilRefused(Reactor reactor, OperationContext context) {
        EventBatch batch = reactor.newBatch(1);
        try {
            reactor.poll(context, batch);
            reactor.poll(context, batch);
            throw new AssertionError("two events for at most one wakeup");
        } catch (ReactorException e) {
            check(e.code() == ErrorCode.CANCELLED || !reactor.isOpen(), "the wrong refusal");
        }
    }
}
