package io.sluice.console.internal;

import io.sluice.api.BackendStatus;
import io.sluice.api.PoolStatus;
import io.sluice.console.jmx.LoopInfo;
import io.sluice.console.jmx.ReactorInfo;
import io.sluice.console.jmx.RegistrationInfo;
import io.sluice.console.jmx.RelayInfo;
import io.sluice.console.jmx.StatusMXBean;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Offers a {@link StatusReader} through JMX. */
record StatusBean(StatusReader reader) implements StatusMXBean {

    @Override
    public Map<String, BackendStatus> getBackends() {
        return index(reader.backends(), BackendStatus::name);
    }

    @Override
    public Map<Long, ReactorInfo> getReactors() {
        return index(reader.reactors(), ReactorInfo::id);
    }

    @Override
    public Map<Long, LoopInfo> getLoops() {
        return index(reader.loops(), LoopInfo::reactor);
    }

    @Override
    public @Nullable PoolStatus getPool() {
        return reader.pool().orElse(null);
    }

    @Override
    public Map<String, RelayInfo> getRelays() {
        return index(reader.relays(), RelayInfo::pid);
    }

    @Override
    public long getQuarantined() {
        return reader.quarantined();
    }

    @Override
    public List<RegistrationInfo> registrations(long reactorId) {
        return reader.registrations(reactorId);
    }

    private static <K, R> Map<K, R> index(List<R> rows, Function<R, K> key) {
        Map<K, R> table = new LinkedHashMap<>();
        rows.forEach(row -> table.put(key.apply(row), row));
        return table;
    }
}
