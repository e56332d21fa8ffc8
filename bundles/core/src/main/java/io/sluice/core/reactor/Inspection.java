package io.sluice.core.reactor;

import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.RegistrationStatus;
import io.sluice.spi.NativeHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Lists a reactor's registrations from any thread. It takes no lock, because it is wanted most when the owner is stuck,
 * perhaps holding it. So it follows no links, which could be changing, and allows for an entry that is half written.
 */
final class Inspection {
    private Inspection() {}

    static List<RegistrationStatus> of(Registrations registrations, OperationTable operations) {
        Map<RegistrationEntry, List<OperationKind>> pending = new HashMap<>();
        Map<RegistrationEntry, Integer> results = new HashMap<>();
        operations.peek(operation -> {
            RegistrationEntry entry = operation.registration;
            OperationKind kind = operation.kind();
            if (entry != null) {
                pending.computeIfAbsent(entry, unused -> new ArrayList<>()).add(kind);
                if (operation.state() == OperationEntry.State.DONE) {
                    results.merge(entry, 1, Integer::sum);
                }
            }
        });
        List<RegistrationStatus> found = new ArrayList<>();
        for (RegistrationEntry entry : registrations.all()) {
            NativeHandle handle = entry.handle();
            found.add(new RegistrationStatus(
                    entry.id(),
                    handle.raw(),
                    handle.type(),
                    Objects.requireNonNullElse(entry.interest, Interest.NONE),
                    pending.getOrDefault(entry, List.of()),
                    results.getOrDefault(entry, 0),
                    !entry.isValid(),
                    Optional.ofNullable(handle.name()).map(Object::toString)));
        }
        return List.copyOf(found);
    }
}
