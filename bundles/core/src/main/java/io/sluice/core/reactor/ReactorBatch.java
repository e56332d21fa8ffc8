package io.sluice.core.reactor;

import io.sluice.api.Event;
import io.sluice.api.EventBatch;
import io.sluice.internal.Arguments;
import io.sluice.internal.Slots;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** The events of one poll. They are created as they are first needed, so a large budget costs nothing up front. */
final class ReactorBatch implements EventBatch {
    private final Slots<ReactorEvent> events = new Slots<>();
    private final int capacity;
    private int size;

    ReactorBatch(int capacity) {
        this.capacity = capacity;
    }

    void clear() {
        for (int i = 0; i < size; i++) {
            get(i).clear();
        }
        size = 0;
    }

    /** Returns the event to fill next; {@link #commit} adds it to the batch. */
    ReactorEvent next() {
        ReactorEvent event = events.get(size);
        if (event == null) {
            event = new ReactorEvent();
            events.set(size, event);
        }
        return event;
    }

    void commit() {
        size++;
    }

    List<Event> toList() {
        return IntStream.range(0, size).<Event>mapToObj(this::get).toList();
    }

    @Override
    public int capacity() {
        return capacity;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public ReactorEvent get(int index) {
        if (index < 0 || index >= size) {
            throw Arguments.invalid("index is " + index + ", and the batch has " + size + " events");
        }
        return Objects.requireNonNull(events.get(index));
    }
}
