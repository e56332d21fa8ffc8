package io.sluice.posix.process;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.posix.sys.Errno;
import net.jqwik.api.Example;

class SpawnActionsTest {
    @Example
    void aDescriptorTooHighToHandToAChildIsALimit() {
        assertThatThrownBy(() -> SpawnActions.check(Errno.EBADF))
                .hasMessageContainingAll("reactor.limit", "too many descriptors are open");
    }
}
