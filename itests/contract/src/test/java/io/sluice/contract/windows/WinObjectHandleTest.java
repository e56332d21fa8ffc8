package io.sluice.contract.windows;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.streams.IoFuture;
import io.sluice.streams.WinObjectHandle;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class WinObjectHandleTest extends OnWindows {
    private static final int SYNCHRONIZE = 0x10_0000;
    private static final int EVENT_MODIFY_STATE = 2;
    private static final int RACES = 2000;
    private static final Duration SOON = Duration.ofMillis(10);

    private WinObjectHandle object(OwnedHandle handle) {
        return WinObjectHandle.of(loops.loop(), handle);
    }

    /** Returns a wait that is in the kernel. */
    private IoFuture<WinObjectHandle> parked(WinObjectHandle object) {
        IoFuture<WinObjectHandle> wait = object.await();
        Loops.assertIdle(loops.loop());
        assertThat(wait).isNotDone();
        return wait;
    }

    @Test
    void anAutoResetEventEndsOneWaitAndAManualOneEveryWait() throws IOException {
        OwnedHandle automatic = openers.event(null, false);
        WinObjectHandle once = object(automatic);
        IoFuture<WinObjectHandle> wait = parked(once);
        openers.setEvent(automatic);
        assertThat(join(wait)).isSameAs(once);
        assertEndsWith(ErrorCode.TIMEOUT, once.await(SOON));

        WinObjectHandle always = object(openers.event(name, true));
        OwnedHandle sameByName = loops.keep(openers.event(name, true));
        openers.setEvent(sameByName);
        join(always.await());
        join(always.await());
        openers.resetEvent(sameByName);
        assertEndsWith(ErrorCode.TIMEOUT, always.await(SOON));
    }

    @Test
    void eachWaitTakesOneUnitOfASemaphore() throws IOException {
        OwnedHandle handle = openers.semaphore(null, 2, 2);
        WinObjectHandle semaphore = object(handle);
        assertThatThrownBy(() -> openers.releaseSemaphore(handle, 1)).hasMessageContaining("ERROR_TOO_MANY_POSTS");
        join(semaphore.await());
        assertThat(openers.releaseSemaphore(handle, 1)).isEqualTo(1);
        join(semaphore.await());
        join(semaphore.await());
        assertEndsWith(ErrorCode.TIMEOUT, semaphore.await(SOON));
    }

    @Test
    void aTimerEndsAWaitForEachPeriod() throws IOException {
        OwnedHandle handle = openers.timer(Duration.ofHours(1), Duration.ZERO);
        WinObjectHandle timer = object(handle);
        IoFuture<WinObjectHandle> first = parked(timer);
        openers.restartTimer(handle, Duration.ZERO, SOON);
        join(first);
        assertThat(join(timer.await())).isSameAs(timer);
    }

    @Test
    void theEndOfAThreadEndsAWait() {
        CompletableFuture<Long> handle = new CompletableFuture<>();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        new Thread(() -> {
                    handle.complete(Win32.CALLS.OpenThread(SYNCHRONIZE, false, Win32.CALLS.GetCurrentThreadId()));
                    join(gate);
                })
                .start();
        IoFuture<WinObjectHandle> wait = parked(object(handles.adopt(join(handle))));
        gate.complete(null);
        assertThat(join(wait)).isNotNull();
    }

    @Test
    void theEndOfAProcessEndsAWaitAndLeavesItsExitCode() throws Exception {
        Process child = new ProcessBuilder("cmd", "/c", "set /p line= & exit 7").start();
        try {
            IoFuture<WinObjectHandle> wait = parked(object(openers.process(child.pid())));
            child.getOutputStream().close();
            join(wait);
            assertThat(child.exitValue()).isEqualTo(7);
        } finally {
            child.destroyForcibly();
        }
    }

    @Test
    void aMissingProcessAndANameThatCannotBeHadSaySo() throws IOException {
        for (long pid : new long[] {0x7FFF_FFF0L, ProcessHandle.current().pid() + 1}) {
            assertThatThrownBy(() -> openers.process(pid)).hasMessageContaining("no such process");
        }
        loops.keep(openers.event(name, false));
        assertThatThrownBy(() -> openers.semaphore(name, 0, 1)).hasMessageContaining("another kind");
        for (String malformed : List.of("", "a\0b", "n".repeat(260))) {
            assertThatThrownBy(() -> openers.event(malformed, false)).hasMessageStartingWith("reactor.invalid");
        }
    }

    @Test
    void aSecondWaitAndARefusedHandleLeaveTheFirstWaitPending() throws IOException {
        OwnedHandle event = openers.event(null, false);
        WinObjectHandle object = object(event);
        IoFuture<WinObjectHandle> first = parked(object);
        long[] unwaitable = new long[1];
        assertThat(Win32.CALLS.DuplicateHandle(-1, event.value(), -1, unwaitable, EVENT_MODIFY_STATE, false, 0))
                .isTrue();

        IoFuture<WinObjectHandle> second = object.await();
        assertUnsupported(object::assign, Win32.CALLS.CreateMutexW(0, false, 0), "is a mutex");
        assertUnsupported(object::assign, unwaitable[0], "SYNCHRONIZE");
        assertUnsupported(object::assign, loops.keep(handles.pipe()).first().release(), "WinStreamHandle");

        openers.setEvent(event);
        assertThat(join(first)).isSameAs(object);
        assertThat(second).isNotDone();
        openers.setEvent(event);
        assertThat(join(second)).isSameAs(object);
    }

    @Test
    void aConsumedSignalWinsOverCancelReleaseAndClose() throws IOException {
        List<Consumer<WinObjectHandle>> endings =
                List.of(WinObjectHandle::cancel, object -> object.release().close(), WinObjectHandle::close);
        for (Consumer<WinObjectHandle> ending : endings) {
            WinObjectHandle object = object(openers.semaphore(null, 1, 1));
            IoFuture<WinObjectHandle> wait = loops.loop().call(() -> {
                IoFuture<WinObjectHandle> started = object.await();
                ending.accept(object);
                return started;
            });
            assertThat(join(wait)).isSameAs(object);
        }
    }

    @Test
    void aSignalForACancelledFutureGoesToTheNextWait() throws IOException {
        WinObjectHandle object = object(openers.semaphore(null, 1, 1));
        assertThat(loops.loop().call(() -> object.await().cancel(false))).isTrue();
        join(object.await(BOUND));
        assertEndsWith(ErrorCode.TIMEOUT, object.await(SOON));
    }

    @Test
    void aKeptSignalFollowsItsHandleAndIsTakenAwayByAReset() throws IOException {
        OwnedHandle event = openers.event(null, false);
        WinObjectHandle object = object(event);
        for (boolean reset : new boolean[] {false, true}) {
            WinObjectHandle holder = object;
            openers.setEvent(event);
            assertThat(loops.loop().call(() -> holder.await().cancel(false))).isTrue();
            Loops.settle(loops.loop());
            object = object(holder.release());
            if (reset) {
                openers.resetEvent(event);
            } else {
                join(object.await(BOUND));
            }
            assertEndsWith(ErrorCode.TIMEOUT, object.await(SOON));
        }
    }

    @Test
    void aUnitThatRacesWithCancelIsReportedOnceOrStillThere() throws IOException {
        Random random = new Random(5);
        OwnedHandle semaphore = openers.semaphore(null, 0, 1);
        int cancelled = 0;
        try (Reactor reactor = BackendUnderTest.open(1)) {
            Registration registration = reactor.register(semaphore, Interest.NONE);
            for (int race = 0; race < RACES; race++) {
                long wait = reactor.awaitSignal(registration, null);
                boolean cancelFirst = random.nextInt(8) == 0;
                if (cancelFirst) {
                    reactor.cancel(wait);
                }
                assertThat(openers.releaseSemaphore(semaphore, 1))
                        .as("units left over")
                        .isZero();
                Patience.spin(random.nextInt(200_000));
                reactor.cancel(wait);
                Event event = Events.ended(reactor, wait).get(0);
                if (event.failure() != null) {
                    // Never neither: what was not reported is there for the next wait.
                    Events.failed(event, ErrorCode.CANCELLED);
                    cancelled++;
                    Events.succeeded(reactor, reactor.awaitSignal(registration, null));
                }
                // Never both: a further wait finds nothing.
                long further = reactor.awaitSignal(registration, null);
                reactor.cancel(further);
                Events.failed(reactor, further, ErrorCode.CANCELLED);
            }
        }
        System.out.println("of " + RACES + " races, the cancel won " + cancelled);
        assertThat(cancelled).as("races that the cancel won").isBetween(1, RACES - 1);
    }
}
