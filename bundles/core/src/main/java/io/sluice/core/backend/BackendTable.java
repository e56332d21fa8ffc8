package io.sluice.core.backend;

import io.sluice.api.BackendStatus;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.internal.BackendNames;
import io.sluice.spi.Backend;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The installed backends, and the reasons why others are missing. Safe from any thread. */
public final class BackendTable {
    private final List<InstalledBackend> installed = new CopyOnWriteArrayList<>();
    private volatile Supplier<List<BackendStatus>> absent = List::of;

    public InstalledBackend add(Backend backend) {
        InstalledBackend entry = new InstalledBackend(backend);
        installed.add(entry);
        return entry;
    }

    public Optional<InstalledBackend> remove(Backend backend) {
        Optional<InstalledBackend> found =
                installed.stream().filter(entry -> entry.wraps(backend)).findAny();
        found.ifPresent(entry -> {
            installed.remove(entry);
            entry.stop();
        });
        return found;
    }

    public void explainAbsent(Supplier<List<BackendStatus>> explanation) {
        absent = explanation;
    }

    /** Returns the active backends with these names, in that order. */
    public List<InstalledBackend> active(List<String> names) {
        return names.stream()
                .flatMap(name -> installed.stream().filter(entry -> entry.name().equals(name)))
                .filter(InstalledBackend::isActive)
                .toList();
    }

    /** Returns the first active backend with one of these names, or says of each why it is not. */
    public InstalledBackend require(List<String> names) {
        List<InstalledBackend> active = active(names);
        if (active.isEmpty()) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, explain(names));
        }
        return active.get(0);
    }

    public String explain(List<String> names) {
        Map<String, BackendStatus> known = statuses();
        return names.stream()
                .map(name -> known.containsKey(name)
                        ? name + " is not active: " + known.get(name).reason()
                        : "no backend is named \"" + name + "\" (there are " + String.join(", ", known.keySet()) + ")")
                .collect(Collectors.joining("; "));
    }

    /** Describes every backend that is shipped, installed or explained. Where two share a name, an active one counts. */
    public Map<String, BackendStatus> statuses() {
        Map<String, BackendStatus> byName = new LinkedHashMap<>();
        BackendNames.SHIPPED.forEach(
                name -> byName.put(name, new BackendStatus(name, false, BackendNames.NOT_INSTALLED)));
        absent.get().forEach(status -> byName.put(status.name(), status));
        installed.stream()
                .map(InstalledBackend::status)
                .sorted(Comparator.comparing(BackendStatus::active))
                .forEach(status -> byName.put(status.name(), status));
        return byName;
    }
}
