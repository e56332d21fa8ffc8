package io.sluice.console.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.BackendStatus;
import io.sluice.api.Counters;
import io.sluice.api.PoolStatus;
import io.sluice.console.jmx.LoopInfo;
import io.sluice.console.jmx.ReactorInfo;
import io.sluice.console.jmx.RegistrationInfo;
import io.sluice.console.jmx.RelayInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ListingsTest {
    private static final Counters COUNTERS = new Counters(3, 5, 0, 0, 0, 70, 0, 123, 0, 4, 0, 2, 1);
    private static final ReactorInfo REACTOR = new ReactorInfo(1, "a.b", "main", "epoll", 256, 1, COUNTERS);

    @Test
    void backendsLineUpWithTheirReasons() {
        assertThat(Listings.backends(
                        List.of(new BackendStatus("epoll", true, "ready"), new BackendStatus("io_uring", false, "no"))))
                .containsExactly("epoll     active    ready", "io_uring  inactive  no");
    }

    @Test
    void eachReactorIsOneLineEvenInAGapOrWithAnOddThreadName() {
        assertThat(Listings.reactors(
                        List.of(REACTOR, new ReactorInfo(2, "a.b", "two\nlines", "none", 8, 37, COUNTERS))))
                .containsExactly(
                        "id=1  backend=epoll capacity=256 registrations=3 swaps=2  operations=5 quarantined=1"
                                + "  used=1%   events=70  refusals=4  opener=a.b  thread=main",
                        "id=2  backend=none capacity=8 registrations=3 swaps=2     operations=5 quarantined=1"
                                + "  used=37%  events=70  refusals=4  opener=a.b  thread=two?lines");
    }

    @Test
    void aCutOffListKeepsWhatIsStuckAndCountsTheRest() {
        List<RegistrationInfo> registrations = List.of(
                new RegistrationInfo(11, 8, "PIPE", "NONE", List.of("READ"), 0, false, ""),
                new RegistrationInfo(12, 7, "PIPE", "READ", List.of(), 0, false, ""),
                new RegistrationInfo(13, 9, "PIPE", "NONE", List.of("READ", "WRITE"), 1, false, "/run/fifo"),
                new RegistrationInfo(14, 10, "PIPE", "NONE", List.of("READ"), 0, true, ""));

        assertThat(Listings.reactor(REACTOR, registrations, 3, List.of("at a\nat b")))
                .contains("opener         a.b", "bytesRead      123")
                .endsWith(
                        "HANDLE  TYPE  INTEREST  PENDING     RESULTS  STATE    ID  NAME",
                        "9       PIPE  NONE      READ,WRITE  1        open     13  /run/fifo",
                        "10      PIPE  NONE      READ        0        closing  14  -",
                        "7       PIPE  READ      -           0        open     12  -",
                        "and 1 more, which --all lists; pending on all of them: READ=3 WRITE=1",
                        "",
                        "thread main",
                        "    at a",
                        "    at b");
    }

    @Test
    void onlyAStalledLoopHasItsStackPrinted() {
        assertThat(Listings.loops(List.of(
                        new LoopInfo(1, "one", "", 5, 0, 1024, "", true, 0, "", 0, 0, 1 << 20, false),
                        new LoopInfo(2, "two", "a.b", 6, 0, 1024, "a.b=2", false, 0, "", 0, 4096, 1 << 20, false),
                        new LoopInfo(
                                3, "three", "a.b/c", 7, 12, 1024, "", false, 2500, "at a", 1024, 2048, 1 << 20, true))))
                .containsExactly(
                        "REACTOR  THREAD  STATE            QUEUED   BUFFER KIB  CALLBACKS  OWNER  HOLDERS",
                        "1        one     idle, retired    0/1024   0/0/1024    5          -      -",
                        "2        two     busy             0/1024   0/4/1024    6          a.b    a.b=2",
                        "3        three   stalled 2500 ms  12/1024  1/2/1024    7          a.b/c  -",
                        "",
                        "thread three",
                        "    at a");
    }

    @Test
    void theLargestHoldersAreNamedFirst() {
        assertThat(StatusReader.largest(Map.of("a", 1, "b", 70, "c", 2, "d", 2, "e", 9, "f", 3, "g", 1)))
                .isEqualTo("b=70, e=9, f=3, c=2, d=2 and 2 more");
    }

    @Test
    void eachNumberStandsUnderItsHeading() {
        assertThat(Listings.pool(Optional.of(new PoolStatus(1, 2, 3, 4, 5, 6))))
                .containsExactly(
                        "WORKERS  RUNNING  QUEUED  COMPLETED  REFUSED", "1        4        3/2     5          6");
        assertThat(Listings.relays(List.of(new RelayInfo("r", "refused", "", "", 1, 2, 3))))
                .containsExactly(
                        "PID  STATE    LISTEN  TARGET  OPEN  SERVED  TURNED AWAY",
                        "r    refused  -       -       1     2       3");
    }

    @Test
    void anEmptyListingSaysSo() {
        assertThat(Listings.reactors(List.of())).containsExactly("no reactor is open");
        assertThat(Listings.relays(List.of())).containsExactly("no relay is running");
    }
}
