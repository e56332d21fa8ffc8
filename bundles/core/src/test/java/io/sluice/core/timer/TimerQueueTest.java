package io.sluice.core.timer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The timer queue against a sorted list. */
class TimerQueueTest {
    private record Timer(long deadline, long order, long id) {}

    @Property(tries = 300, seed = "1")
    void firesExactlyWhatASortedListWould(@ForAll long seed) {
        Random random = new Random(seed);
        List<Timer> pending = new ArrayList<>();
        List<Long> ended = new ArrayList<>(List.of(0L));
        TimerQueue queue = new TimerQueue();
        // Each run keeps to spans below one power of two, so that every level of the wheel gets crowded in some run.
        int bits = 1 + random.nextInt(62);
        long now = 0;
        for (int order = 0; order < 600; order++) {
            long span = random.nextLong(1L << random.nextInt(Math.max(0, bits - 16), bits));
            switch (random.nextInt(10)) {
                case 0 -> now = Math.min(now + span / 8, Timeline.HORIZON);
                case 1 -> now = Math.max(now, Math.min(queue.nextDeadline(), Math.min(now + span, Timeline.HORIZON)));
                case 2, 3 -> ended.addAll(fire(queue, pending, now, random.nextInt(8)));
                case 4 -> assertThat(queue.cancel(pick(random, ended))).isFalse();
                case 5 -> {
                    if (!pending.isEmpty()) {
                        long id = pending.remove(random.nextInt(pending.size())).id();
                        assertThat(queue.cancel(id)).isTrue();
                        ended.add(id);
                    }
                }
                default -> {
                    boolean tie = !pending.isEmpty() && random.nextInt(4) == 0;
                    long deadline = tie
                            ? pick(random, pending).deadline()
                            : Math.min(now + span - span / 8 * random.nextInt(11), Timeline.HORIZON);
                    pending.add(new Timer(deadline, order, queue.add(deadline, order)));
                    pending.sort(Comparator.comparingLong(Timer::deadline).thenComparingLong(Timer::order));
                }
            }
            assertThat(queue.size()).isEqualTo(pending.size());
            assertThat(queue.nextDeadline())
                    .isLessThanOrEqualTo(
                            pending.isEmpty() ? Timeline.NEVER : pending.get(0).deadline());
        }
        fire(queue, pending, Timeline.HORIZON, Integer.MAX_VALUE);
        assertThat(queue.nextDeadline()).isEqualTo(Timeline.NEVER);
    }

    /** Fires at most {@code budget} timers, and returns their ids. */
    private static List<Long> fire(TimerQueue queue, List<Timer> pending, long now, int budget) {
        List<Long> fired = new ArrayList<>();
        while (fired.size() < budget) {
            int node = queue.due(now);
            if (pending.isEmpty() || pending.get(0).deadline() > now) {
                assertThat(node).as("a timer that is not due").isNegative();
                assertThat(queue.nextDeadline())
                        .as("a deadline that would spin")
                        .isGreaterThan(now);
                break;
            }
            Timer first = pending.remove(0);
            assertThat(node).as("the timer that is due").isNotNegative();
            assertThat(new Timer(first.deadline(), queue.token(node), queue.id(node)))
                    .isEqualTo(first);
            queue.remove(node);
            fired.add(first.id());
        }
        return fired;
    }

    private static <T> T pick(Random random, List<T> from) {
        return from.get(random.nextInt(from.size()));
    }
}
