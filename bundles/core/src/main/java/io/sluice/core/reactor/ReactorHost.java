package io.sluice.core.reactor;

import io.sluice.api.Interest;
import io.sluice.core.backend.InstalledBackend;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import io.sluice.spi.Operation;
import io.sluice.spi.Target;
import org.jspecify.annotations.Nullable;

/** What one driver sees of its reactor. */
final class ReactorHost implements DriverHost {
    private final int capacity;
    private final Registrations registrations;
    private final OperationTable operations;
    private final MutableCounters counters;
    private @Nullable Driver keeper;

    ReactorHost(int capacity, Registrations registrations, OperationTable operations, MutableCounters counters) {
        this.capacity = capacity;
        this.registrations = registrations;
        this.operations = operations;
        this.counters = counters;
    }

    Driver open(InstalledBackend backend, @Nullable Driver inherited) {
        keeper = inherited;
        try {
            return backend.open(this);
        } finally {
            keeper = null;
        }
    }

    @Override
    public int capacity() {
        return capacity;
    }

    @Override
    public @Nullable Operation operation(long id) {
        OperationEntry entry = operations.find(id);
        return countIfStale(entry != null && entry.state() == OperationEntry.State.IN_DRIVER ? entry : null);
    }

    @Override
    public @Nullable Target target(long id) {
        return countIfStale(registrations.find(id));
    }

    @Override
    public void ready(Target target, Interest ready) {
        registrations.report((RegistrationEntry) target, ready);
    }

    @Override
    public @Nullable Driver keeper() {
        return keeper;
    }

    @Override
    public void quarantine(Object memory) {
        Quarantine.hold(memory);
    }

    private <T> @Nullable T countIfStale(@Nullable T found) {
        if (found == null) {
            counters.staleResults++;
        }
        return found;
    }
}
