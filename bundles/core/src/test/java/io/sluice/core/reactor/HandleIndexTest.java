package io.sluice.core.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.core.FakeHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The index against a map, with more values than chains. */
class HandleIndexTest {
    private static final int VALUES = 40;

    @Property(tries = 50, seed = "1")
    void containsExactlyWhatWasAddedAndNotRemoved(@ForAll long seed) {
        Random random = new Random(seed);
        HandleIndex index = new HandleIndex(1 + random.nextInt(16));
        Map<Long, RegistrationEntry> added = new HashMap<>();
        for (int step = 0; step < 200; step++) {
            long value = value(random.nextInt(VALUES));
            if (added.containsKey(value)) {
                index.remove(added.remove(value));
            } else {
                FakeHandle handle = new FakeHandle(value, OwnedHandle.Type.PIPE, false);
                added.put(value, new RegistrationEntry(null, step, handle, Interest.NONE));
                index.add(added.get(value));
            }
            for (int number = 0; number < VALUES; number++) {
                assertThat(index.contains(value(number))).isEqualTo(added.containsKey(value(number)));
            }
        }
    }

    /** Half of them differ from another only in their sign and high bits. */
    private static long value(int number) {
        return number / 2 - ((number % 2L) << Integer.SIZE);
    }
}
