package io.sluice.contract.support;

import static io.sluice.contract.support.Patience.BOUND;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.api.ReactorSettings;
import io.sluice.api.Reactors;
import io.sluice.loop.EventLoopGroup;
import java.time.Duration;
import java.util.List;

/** The real reactors on the backend under test, behind settings that a test can change. */
public final class AdjustableReactors {
    private volatile ReactorSettings settings;
    private volatile boolean refusing;
    private volatile Runnable onRead = () -> {};

    public AdjustableReactors(int capacity, int loops) {
        set(capacity, loops);
    }

    public void set(int capacity, int loops) {
        settings = new ReactorSettings(List.of(BackendUnderTest.name()), capacity, loops, BOUND, Duration.ZERO);
    }

    /** Has new reactors refused, as they are while no backend is active. */
    public void refuse(boolean refuse) {
        refusing = refuse;
    }

    /** Has {@code action} run on each thread that asks for the settings. */
    public void whenRead(Runnable action) {
        onRead = action;
    }

    public EventLoopGroup newGroup() {
        Object reactors = java.lang.reflect.Proxy.newProxyInstance(
                Reactors.class.getClassLoader(), new Class<?>[] {Reactors.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("settings")) {
                        onRead.run();
                        return settings;
                    }
                    if (refusing) {
                        throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, "no backend is active");
                    }
                    return method.invoke(Reactors.shared(), arguments);
                });
        return EventLoopGroup.create((Reactors) reactors, BackendUnderTest.name());
    }
}
