package io.sluice.loop;

import io.sluice.internal.Slots;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The resources that live on one loop thread. Adding and removing take constant time on average, and allocate nothing.
 *
 * <p>Slots are taken in ascending order, wrapping at twice the number in use. G1 rescans the card of each reference
 * stored in an old array, and this way many additions dirty the same card.
 */
final class ResourceTable {
    private final Slots<LoopResource> members = new Slots<>();
    private int size;
    private int next;

    void add(LoopResource resource) {
        int slot = next > 2 * size ? 0 : next;
        while (members.get(slot) != null) {
            slot++;
        }
        members.set(slot, resource);
        resource.slot = slot;
        next = slot + 1;
        size++;
    }

    void remove(LoopResource resource) {
        members.set(resource.slot, null);
        resource.slot = LoopResource.UNLISTED;
        size--;
    }

    @Nullable
    LoopResource get(int slot) {
        return members.get(slot);
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** Counts the resources of each owner. From another thread, the counts can be from slightly different moments. */
    Map<String, Integer> countByOwner() {
        Map<String, Integer> counts = new HashMap<>();
        for (int slot = 0; slot < members.limit(); slot++) {
            LoopResource resource = members.get(slot);
            if (resource != null) {
                counts.merge(resource.loop().scope.owner, 1, Integer::sum);
            }
        }
        return counts;
    }

    /** Lists the resources whose loop is closed. */
    List<LoopResource> orphans() {
        return IntStream.range(0, members.limit())
                .mapToObj(members::get)
                .filter(resource -> resource != null && !resource.loop().isOpen())
                .toList();
    }
}
