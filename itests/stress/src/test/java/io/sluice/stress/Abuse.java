package io.sluice.stress;

import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Reactors;
import io.sluice.api.Registration;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.StreamFile;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.lang.reflect.Parameter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One bad value for a parameter.
 *
 * @param name what is wrong with it
 * @param demand what the call must do about it
 * @param value makes it
 */
record Abuse(String name, Demand demand, Function<Samples, Object> value) {
    /** Every call must also end, once, and fail with nothing but a refusal or an {@code IOException}. */
    enum Demand {
        THROWS_INVALID,
        FAILS,
        ENDS
    }

    static List<Abuse> of(Parameter parameter) {
        Class<?> type = parameter.getType();
        List<Abuse> abuses = new ArrayList<>(ofValues(type));
        if (!type.isPrimitive()) {
            boolean allowed = parameter.getAnnotatedType().isAnnotationPresent(Nullable.class);
            abuses.add(new Abuse("null", allowed ? Demand.ENDS : Demand.THROWS_INVALID, samples -> null));
        }
        return abuses;
    }

    private static List<Abuse> ofValues(Class<?> type) {
        if (type.isArray()) {
            return ofArrays(type.getComponentType());
        } else if (type == int.class) {
            return constants(-1, Integer.MIN_VALUE, Integer.MAX_VALUE);
        } else if (type == long.class) {
            return constants(-1L, Long.MIN_VALUE, Long.MAX_VALUE);
        } else if (type == String.class) {
            return constants("", "a\0b");
        } else if (type == Duration.class) {
            return List.of(
                    new Abuse("negative", Demand.FAILS, samples -> Duration.ofNanos(-1)),
                    new Abuse("zero", Demand.ENDS, samples -> Duration.ZERO),
                    new Abuse("huge", Demand.ENDS, samples -> ChronoUnit.FOREVER.getDuration()));
        } else if (type == ByteBuffer.class) {
            return constants(ByteBuffer.allocate(0), ByteBuffer.allocate(8).asReadOnlyBuffer());
        } else if (type == IoBuffer.class) {
            return List.of(
                    new Abuse("lent", Demand.FAILS, Samples::lentBuffer),
                    new Abuse("released", Demand.FAILS, samples -> {
                        IoBuffer buffer = samples.get(IoBuffer.class);
                        buffer.release();
                        return buffer;
                    }));
        } else if (type == Registration.class) {
            return List.of(new Abuse("stale", Demand.THROWS_INVALID, samples -> {
                Registration registration = samples.get(Registration.class);
                samples.get(Reactor.class).deregister(registration);
                return registration;
            }));
        } else if (AutoCloseable.class.isAssignableFrom(type)) {
            return List.of(new Abuse("closed", type == OwnedHandle.class ? Demand.FAILS : Demand.ENDS, samples -> {
                Object resource = samples.get(type);
                close(resource);
                return resource;
            }));
        }
        return List.of();
    }

    private static List<Abuse> ofArrays(Class<?> element) {
        List<Abuse> abuses = new ArrayList<>();
        abuses.add(new Abuse("empty", Demand.ENDS, samples -> Array.newInstance(element, 0)));
        if (!element.isPrimitive()) {
            abuses.add(new Abuse("holding null", Demand.THROWS_INVALID, samples -> Array.newInstance(element, 1)));
            for (Abuse one : ofValues(element)) {
                abuses.add(new Abuse("holding " + one.name, one.demand, samples -> {
                    Object array = Array.newInstance(element, 1);
                    Array.set(array, 0, one.value.apply(samples));
                    return array;
                }));
            }
        }
        return abuses;
    }

    private static List<Abuse> constants(Object... values) {
        return List.of(values).stream()
                .map(value -> new Abuse(
                        "\"" + value + "\"",
                        Demand.ENDS,
                        samples -> value instanceof ByteBuffer bytes ? bytes.duplicate() : value))
                .toList();
    }

    /** The shared {@link Reactors} can be closed only by a cast, and every later call needs it. */
    static boolean isCloseable(Object value) {
        return value instanceof AutoCloseable && !(value instanceof Reactors);
    }

    static void close(Object resource) {
        try {
            ((AutoCloseable) resource).close();
        } catch (UncheckedIOException e) {
            // A file's close reports a write that has failed.
            if (!(resource instanceof StreamFile || resource instanceof PositionalFile)) {
                throw e;
            }
        } catch (Exception e) {
            throw new AssertionError("closing " + resource + " failed", e);
        }
    }
}
