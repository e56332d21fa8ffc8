package io.sluice.api;

import java.util.List;
import java.util.Optional;

/**
 * A snapshot of one registration.
 *
 * @param id the registration's id
 * @param handle the native value
 * @param type what the handle refers to
 * @param interest the standing interest
 * @param pending the operations on it whose event has not been returned yet
 * @param results how many of those have ended, and wait only for the owner to poll
 * @param closing whether it has been deregistered and waits for a last result
 * @param name the peer, address or path that the handle leads to, where that is known
 */
public record RegistrationStatus(
        long id,
        long handle,
        OwnedHandle.Type type,
        Interest interest,
        List<OperationKind> pending,
        int results,
        boolean closing,
        Optional<String> name) {

    /** Copies the list. */
    public RegistrationStatus {
        pending = List.copyOf(pending);
    }
}
