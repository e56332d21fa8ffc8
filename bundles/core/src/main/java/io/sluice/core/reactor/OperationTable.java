package io.sluice.core.reactor;

import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.core.id.IdTable;
import io.sluice.core.id.Ids;
import io.sluice.internal.Slots;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The slots of a reactor's operations, their limits, and the list of them that each registration has. */
final class OperationTable {
    /** Three directions for each registration, and as many again without one. */
    private static final int SLOTS_PER_CAPACITY = 4;

    private final IdTable ids = new IdTable(Ids.OPERATION);
    private final Slots<OperationEntry> entries = new Slots<>();
    private final int capacity;
    private final MutableCounters counters;
    private final Supplier<OperationEntry> factory;
    private int undirected;

    OperationTable(int capacity, MutableCounters counters, Supplier<OperationEntry> factory) {
        this.capacity = capacity;
        this.counters = counters;
        this.factory = factory;
    }

    int size() {
        return ids.size();
    }

    /** Returns the operation with this id, unless its event has been returned. */
    @Nullable
    OperationEntry find(long id) {
        OperationEntry entry = entries.get(Ids.slot(id));
        return entry != null && entry.id == id && entry.state() != OperationEntry.State.FREE ? entry : null;
    }

    /** Returns how many slots have ever been in use. */
    int limit() {
        return ids.limit();
    }

    OperationEntry at(int slot) {
        return Objects.requireNonNull(entries.get(slot));
    }

    /** Visits each operation in a state, including those that enter it before the walk reaches them. */
    void forEach(OperationEntry.State state, Consumer<OperationEntry> action) {
        for (int slot = 0; slot < ids.limit(); slot++) {
            if (at(slot).state() == state) {
                action.accept(at(slot));
            }
        }
    }

    /** Visits a registration's operations, and the unfinished copies from it. Only those take a walk over all slots. */
    void forEachUsing(RegistrationEntry registration, Consumer<OperationEntry> action) {
        for (int slot = registration.firstOperation; slot != OperationEntry.NO_SLOT; slot = at(slot).next) {
            action.accept(at(slot));
        }
        if (registration.unfinished > 0 && registration.handle().type() == OwnedHandle.Type.FILE) {
            peek(operation -> {
                if (operation.range != null && operation.range.file() == registration && operation.isUnfinished()) {
                    action.accept(operation);
                }
            });
        }
    }

    /** Visits every slot, in use or not, for a thread that does not hold the lock. */
    void peek(Consumer<OperationEntry> action) {
        for (int slot = 0; slot < ids.limit(); slot++) {
            OperationEntry entry = entries.get(slot);
            if (entry != null) {
                action.accept(entry);
            }
        }
    }

    OperationEntry acquire(OperationKind kind, @Nullable RegistrationEntry registration, int directions) {
        if (directions == 0 && undirected == capacity) {
            throw counters.full(capacity, "file operations and tasks");
        }
        if (ids.size() == capacity * SLOTS_PER_CAPACITY) {
            throw counters.full(ids.size(), "operations whose events have not been polled");
        }
        long id = ids.acquire();
        OperationEntry entry = entries.get(Ids.slot(id));
        if (entry == null) {
            entry = factory.get();
            entries.set(Ids.slot(id), entry);
        }
        entry.id = id;
        entry.moveTo(OperationEntry.State.HELD);
        entry.setKind(kind);
        entry.directions = directions;
        entry.registration = registration;
        if (directions == 0) {
            undirected++;
        }
        if (registration != null) {
            link(entry, registration);
        }
        return entry;
    }

    void release(OperationEntry entry) {
        if (entry.directions == 0) {
            undirected--;
        }
        if (entry.registration != null) {
            unlink(entry, entry.registration);
        }
        entry.clear();
        ids.release(entry.id);
    }

    private void link(OperationEntry entry, RegistrationEntry registration) {
        entry.previous = OperationEntry.NO_SLOT;
        entry.next = registration.firstOperation;
        if (entry.next != OperationEntry.NO_SLOT) {
            at(entry.next).previous = entry.slot();
        }
        registration.firstOperation = entry.slot();
        registration.busyDirections |= (byte) entry.directions;
    }

    private void unlink(OperationEntry entry, RegistrationEntry registration) {
        if (entry.previous == OperationEntry.NO_SLOT) {
            registration.firstOperation = entry.next;
        } else {
            at(entry.previous).next = entry.next;
        }
        if (entry.next != OperationEntry.NO_SLOT) {
            at(entry.next).previous = entry.previous;
        }
        registration.busyDirections &= (byte) ~entry.directions;
    }
}
