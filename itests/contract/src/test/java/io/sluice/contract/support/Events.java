package io.sluice.contract.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.OperationContext;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Polls a reactor for exactly the events that a test expects. Any other event fails the test. */
public final class Events {
    private static final Duration SILENCE = Duration.ofMillis(15);

    private Events() {}

    /** Returns the next event. One that is found only because the deadline ended the wait has lost its wake. */
    public static Event next(Reactor reactor) {
        OperationContext context = OperationContext.withTimeout(Patience.BOUND);
        List<Event> events = reactor.poll(context, 1);
        if (!events.isEmpty() && System.nanoTime() - context.deadlineNanos() >= 0) {
            throw new AssertionError("nothing woke the poll for " + describe(events.get(0)));
        }
        assertThat(events).as("events within %s", Patience.BOUND).hasSize(1);
        return events.get(0);
    }

    /** Returns the next event, which must be of this kind and have this id. */
    public static Event next(Reactor reactor, Event.Kind kind, long id) {
        Event event = next(reactor);
        assertThat(event.kind() + " " + event.id()).as("the next event").isEqualTo(kind + " " + id);
        return event;
    }

    /** Returns the events of these operations in the order given, whatever order they come in. */
    public static List<Event> ended(Reactor reactor, long... operations) {
        List<Long> ids = Arrays.stream(operations).boxed().toList();
        Event[] found = new Event[operations.length];
        for (int count = 0; count < found.length; count++) {
            Event event = next(reactor);
            int index = ids.indexOf(event.id());
            if (event.kind() != Event.Kind.COMPLETED || index < 0 || found[index] != null) {
                throw new AssertionError("expected one end each of " + ids + " but got " + describe(event));
            }
            found[index] = event;
        }
        return List.of(found);
    }

    /** Returns the event of an operation that must end next, and well. */
    public static Event succeeded(Reactor reactor, long operation) {
        return succeeded(ended(reactor, operation).get(0));
    }

    /** Checks that an event has no failure, and returns it. */
    public static Event succeeded(Event event) {
        if (event.failure() != null) {
            throw new AssertionError("expected success but got " + describe(event), event.failure());
        }
        return event;
    }

    /** Returns the event of an operation that must end next, with this code. */
    public static Event failed(Reactor reactor, long operation, ErrorCode code) {
        return failed(ended(reactor, operation).get(0), code);
    }

    /** Checks that an event failed with this code, and returns it. */
    public static Event failed(Event event, ErrorCode code) {
        assertThat(event.failure())
                .as(describe(event))
                .isInstanceOfSatisfying(
                        ReactorException.class, e -> assertThat(e.code()).isEqualTo(code));
        return event;
    }

    /** Checks that nothing happens for a short while. Operations started before are in the kernel afterwards. */
    public static void silence(Reactor reactor) {
        assertThat(within(reactor, SILENCE).stream().map(Events::describe))
                .as("events during silence")
                .isEmpty();
    }

    /** Polls for at most one event. A stall that lets the deadline pass before the poll starts is not a result. */
    public static List<Event> within(Reactor reactor, Duration timeout) {
        for (int attempt = 1; ; attempt++) {
            try {
                return reactor.poll(OperationContext.withTimeout(timeout), 1);
            } catch (ReactorException e) {
                if (e.code() != ErrorCode.TIMEOUT || attempt == 100) {
                    throw e;
                }
            }
        }
    }

    private static String describe(Event event) {
        return event.kind() + " " + event.id() + " " + Objects.toString(event.failure(), "without failure");
    }
}
