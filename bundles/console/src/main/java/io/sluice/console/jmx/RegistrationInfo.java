package io.sluice.console.jmx;

import java.util.List;

/**
 * One registration.
 *
 * @param id the registration's id
 * @param handle the descriptor number or {@code HANDLE} value
 * @param type the name of its {@link io.sluice.api.OwnedHandle.Type}
 * @param interest the standing interest, such as {@code READ|WRITE}
 * @param pending the {@link io.sluice.api.OperationKind} of each operation whose event has not been returned yet
 * @param results how many of those have ended, and wait only for the owner to poll
 * @param closing whether it has been deregistered and waits for a last result
 * @param name the peer, address or path that the handle leads to, or empty
 */
public record RegistrationInfo(
        long id,
        long handle,
        String type,
        String interest,
        List<String> pending,
        int results,
        boolean closing,
        String name) {

    /** Copies the list. */
    public RegistrationInfo {
        pending = List.copyOf(pending);
    }
}
