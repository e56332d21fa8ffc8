package io.sluice.core.reactor;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.core.id.IdTable;
import io.sluice.core.id.Ids;
import io.sluice.internal.Arguments;
import io.sluice.internal.Heap;
import io.sluice.internal.Slots;
import io.sluice.spi.NativeHandle;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The registration table, and the readiness that waits to be returned for it. */
@SuppressWarnings("StaticAssignmentOfThrowable") // It is immutable and has no trace, so a refusal allocates nothing.
final class Registrations {
    private static final ReactorException HEAP_SHORT = ReactorException.shared(
            ErrorCode.LIMIT, "the heap is nearly full, and what is left is kept for open handles; raise -Xmx");

    private final IdTable ids = new IdTable(Ids.REGISTRATION);
    private final Slots<RegistrationEntry> entries = new Slots<>();

    /** Only some kernels notice one descriptor being added twice, so the table does it for all. */
    private final HandleIndex byValue;

    private final int capacity;
    private final CurrentDriver current;
    private final ReadyQueue queue;
    private final MutableCounters counters;

    Registrations(int capacity, CurrentDriver current, ReadyQueue queue, MutableCounters counters) {
        this.byValue = new HandleIndex(capacity);
        this.capacity = capacity;
        this.current = current;
        this.queue = queue;
        this.counters = counters;
    }

    int size() {
        return ids.size();
    }

    List<RegistrationEntry> all() {
        return IntStream.range(0, ids.limit())
                .mapToObj(entries::get)
                .filter(Objects::nonNull)
                .toList();
    }

    @Nullable
    RegistrationEntry find(long id) {
        RegistrationEntry entry = entries.get(Ids.slot(id));
        return entry != null && entry.id() == id ? entry : null;
    }

    /** Returns the entry behind a caller's registration, which must be this reactor's and valid. */
    RegistrationEntry valid(Registration registration) {
        if (!(Arguments.present(registration, "registration") instanceof RegistrationEntry entry)
                || entry.table != this) {
            throw Arguments.invalid(registration + " belongs to another reactor");
        }
        if (!entry.isValid()) {
            throw Arguments.invalid(entry + " has ended");
        }
        return entry;
    }

    RegistrationEntry add(NativeHandle handle, Interest interest) {
        handle.claim();
        try {
            Admission.checkHandle(current.capabilities(), handle, interest);
            return insert(handle, interest);
        } catch (RuntimeException | Error e) {
            handle.unclaim();
            throw e;
        }
    }

    void modify(RegistrationEntry entry, Interest interest) {
        if (entry.refusal != null) {
            throw entry.refusal;
        }
        Admission.checkHandle(current.capabilities(), entry.handle(), interest);
        Interest previous = entry.interest;
        entry.interest = interest;
        try {
            if (current.isServing()) {
                current.driver().watch(entry);
            }
        } catch (RuntimeException e) {
            entry.interest = previous;
            throw e;
        }
    }

    /** Voids a registration. Its slot and handle stay until {@link #end}. */
    void invalidate(RegistrationEntry entry) {
        entry.state = RegistrationEntry.State.CLOSING;
    }

    /** Closes a deregistered handle if nothing can touch it any more. */
    void closeIfFinished(RegistrationEntry entry) {
        if (entry.state == RegistrationEntry.State.CLOSING && entry.unfinished == 0) {
            end(entry);
            entry.handle().closeClaimed();
        }
    }

    /** Drops the interest of a handle that waits for a last result: its readiness would end every wait at once. */
    void muteIfClosing(RegistrationEntry entry) {
        if (entry.state == RegistrationEntry.State.CLOSING && entry.refusal == null && !entry.interest.isEmpty()) {
            try {
                modify(entry, Interest.NONE);
            } catch (RuntimeException e) {
                CoreReactor.LOG.error("The backend failed to stop watching " + entry, e);
            }
        }
    }

    /** Detaches a registration and frees its slot. The handle is left open and claimed. */
    void end(RegistrationEntry entry) {
        if (entry.attached) {
            entry.attached = false;
            try {
                current.driver().detach(entry);
            } catch (RuntimeException e) {
                CoreReactor.LOG.error("The backend failed to detach " + entry, e);
            }
        }
        entry.state = RegistrationEntry.State.ENDED;
        entries.set(entry.slot(), null);
        byValue.remove(entry);
        ids.release(entry.id());
    }

    void report(RegistrationEntry entry, Interest ready) {
        Interest selected = entry.interest.select(ready);
        if (!selected.isEmpty() && entry.isValid()) {
            entry.ready = entry.ready.with(selected);
            if (!entry.queued) {
                entry.queued = true;
                queue.add(entry.id());
            }
        }
    }

    /** Moves a registration's readiness into {@code event}, unless it or its interest has ended since the report. */
    boolean deliver(long id, ReactorEvent event) {
        RegistrationEntry entry = find(id);
        if (entry == null || !entry.isValid()) {
            counters.staleResults++;
            return false;
        }
        Interest ready = entry.interest.select(entry.ready);
        entry.ready = Interest.NONE;
        entry.queued = false;
        if (!ready.isEmpty()) {
            event.setReady(entry, ready);
        }
        return !ready.isEmpty();
    }

    private RegistrationEntry insert(NativeHandle handle, Interest interest) {
        if (ids.size() == capacity) {
            throw counters.full(capacity, "registrations");
        }
        if (Heap.isShort()) {
            throw HEAP_SHORT;
        }
        if (byValue.contains(handle.raw())) {
            throw Arguments.invalid(handle + " is registered with this reactor already");
        }
        RegistrationEntry entry = new RegistrationEntry(this, ids.acquire(), handle, interest);
        entries.set(entry.slot(), entry);
        byValue.add(entry);
        if (current.isServing()) {
            try {
                current.driver().attach(entry);
            } catch (RuntimeException | Error e) {
                end(entry);
                throw e;
            }
            entry.attached = true;
        }
        return entry;
    }
}
