package io.sluice.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.ReactorException;
import io.sluice.api.ReactorService;
import io.sluice.api.Reactors;
import io.sluice.internal.Log;
import io.sluice.streams.HandleHolder;
import io.sluice.streams.Listener;
import io.sluice.stress.Abuse.Demand;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Makes every public call with each {@link Abuse} of each parameter, on a closed object, and on the wrong thread. The
 * call is refused as documented or it ends; it never crashes, hangs, logs an error or leaves a reactor open.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "some samples exist only on Linux")
class BadArgumentTest {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("sluice.patienceSeconds", 30));

    /** An event takes no argument, only a container has the service, and each holder is tried as its own class. */
    private static final Set<Class<?>> WITHOUT_SAMPLE = Set.of(Event.class, ReactorService.class, HandleHolder.class);

    private enum Setting {
        PLAIN,
        CLOSED,
        LOOP_STOPPED,
        ON_THE_LOOP
    }

    @TempDir
    Path folder;

    private final List<String> faults = new CopyOnWriteArrayList<>();
    private volatile String current = "";

    static Stream<Class<?>> types() throws Exception {
        List<Class<?>> types = PublicApi.types();
        assertThat(types).contains(IoBuffer.class, HandleHolder.class);
        return types.stream()
                .filter(type -> !WITHOUT_SAMPLE.contains(type)
                        && PublicApi.calls(type).findAny().isPresent());
    }

    @BeforeEach
    void watchTheLog() {
        Log.redirect((logger, level, message, cause) -> {
            if (level == System.Logger.Level.ERROR) {
                faults.add(current + " logged " + message + ": " + cause);
            }
        });
    }

    @AfterEach
    void restoreTheLog() {
        Log.redirect(null);
    }

    @ParameterizedTest
    @MethodSource("types")
    void everyCallIsRefusedAsDocumentedOrEnds(Class<?> type) {
        int reactors = Reactors.shared().reactors().size();
        PublicApi.calls(type).forEach(call -> {
            for (Setting setting : Setting.values()) {
                attempt(type, call, setting, -1, new Abuse("good arguments", Demand.ENDS, samples -> null));
            }
            for (int index = 0; index < call.getParameterCount(); index++) {
                for (Abuse abuse : Abuse.of(call.getParameters()[index])) {
                    // The sample transport has no peer, so this one would rightly wait for ever.
                    if (!(call.getName().equals("handshakeBlocking")
                            && abuse.name().equals("huge"))) {
                        attempt(type, call, Setting.PLAIN, index, abuse);
                    }
                }
            }
        });
        assertThat(String.join("\n", faults)).isEmpty();
        assertThat(Reactors.shared().reactors()).hasSize(reactors);
    }

    private void attempt(Class<?> type, Executable call, Setting setting, int index, Abuse abuse) {
        current = call.toString().replaceAll("[a-z.]+\\.(?=[A-Z])", "") + ", " + setting + ", " + abuse.name()
                + (index < 0 ? "" : " as argument " + index);
        assertTimeoutPreemptively(PATIENCE, () -> judge(type, call, setting, index, abuse), () -> current + " hung");
    }

    private void judge(Class<?> type, Executable call, Setting setting, int index, Abuse abuse) throws Exception {
        Samples samples = new Samples(folder);
        Object outcome;
        try (samples) {
            boolean onInstance = call instanceof Method && !Modifier.isStatic(call.getModifiers());
            Object target = onInstance ? samples.get(type) : null;
            if (call.getName().equals("acceptBlocking")) {
                samples.knock((Listener<?>) target);
            }
            Object[] arguments = new Object[call.getParameterCount()];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = i == index ? null : samples.get(call.getParameterTypes()[i]);
            }
            if (index >= 0) {
                arguments[index] = abuse.value().apply(samples);
            }
            outcome = samples.keep(in(setting, samples, target, () -> invoke(call, target, arguments)));
            if (outcome instanceof CompletableFuture<?> future) {
                var unused = future.thenAccept(samples::keep);
            }
        }
        Throwable thrown = outcome instanceof Thrown wrapper ? wrapper.cause() : null;
        List<Object> endings = new ArrayList<>(samples.endings);
        if (thrown != null) {
            endings.add(thrown);
        } else if (outcome instanceof CompletableFuture<?> future) {
            endings.add(future.handle((value, failure) -> failure == null ? Samples.SUCCESS : unwrap(failure))
                    .get(PATIENCE.toSeconds(), TimeUnit.SECONDS));
        } else if (Stream.of(call.getParameterTypes()).noneMatch(Samples::isCallback)) {
            endings.add(Samples.SUCCESS);
        }
        if (endings.size() != 1 || !meets(abuse.demand(), endings.get(0), thrown)) {
            faults.add(current + " ended with " + endings);
        }
    }

    private static Object in(Setting setting, Samples samples, Object target, Supplier<Object> call) {
        switch (setting) {
            case CLOSED -> {
                if (target instanceof IoBuffer buffer) {
                    buffer.release();
                } else if (Abuse.isCloseable(target)) {
                    Abuse.close(target);
                }
            }
            case LOOP_STOPPED -> samples.loop().stop();
            case ON_THE_LOOP -> {
                return samples.loop().call(call);
            }
            case PLAIN -> {}
        }
        return call.get();
    }

    private static boolean meets(Demand demand, Object ending, Throwable thrown) {
        return switch (demand) {
            case THROWS_INVALID -> thrown instanceof ReactorException refusal && refusal.code() == ErrorCode.INVALID;
            case FAILS -> ending instanceof ReactorException || ending instanceof IOException;
            case ENDS -> ending.equals(Samples.SUCCESS) || meets(Demand.FAILS, ending, thrown);
        };
    }

    private static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException ? failure.getCause() : failure;
    }

    private record Thrown(Throwable cause) {}

    private static Object invoke(Executable call, Object target, Object[] arguments) {
        try {
            return call instanceof Method method
                    ? method.invoke(target, arguments)
                    : ((Constructor<?>) call).newInstance(arguments);
        } catch (InvocationTargetException e) {
            // An executor gives the refusal as the cause of what its interface specifies.
            return new Thrown(
                    e.getCause() instanceof RejectedExecutionException wrapper ? wrapper.getCause() : e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(call.toString(), e);
        }
    }
}
