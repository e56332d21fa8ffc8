package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.BlockingPool;
import io.sluice.api.BufferPool;
import io.sluice.api.Capabilities;
import io.sluice.api.Counters;
import io.sluice.api.ErrorCode;
import io.sluice.api.EventBatch;
import io.sluice.api.Handles;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationContext;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.api.Sockets;
import io.sluice.contract.support.Patience;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every method of the API, found by reflection so that none is forgotten, with one bad argument at a time. */
class MisuseTest extends Contract {
    private static final Set<String> FROM_ANY_THREAD = Set.of(
            "capacity",
            "capabilities",
            "counters",
            "countBytes",
            "status",
            "handles",
            "isOpen",
            "newBatch",
            "wakeup",
            "close");

    private final Map<Class<?>, Object> good = new HashMap<>();
    private Wire wire;
    private IoBuffer buffer;
    private BlockingPool pool;

    @BeforeEach
    void makeGoodArguments() throws IOException {
        wire = sockets();
        buffer = fixture.buffer(8).produce(4);
        pool = BlockingPool.create(1, 1);
        Callable<?> task = () -> null;
        good.put(Registration.class, wire.near());
        good.put(OwnedHandle.class, fixture.keep(handles.sockets().stream(StandardProtocolFamily.INET)));
        good.put(Interest.class, Interest.READ);
        good.put(IoBuffer.class, buffer);
        good.put(IoBuffer[].class, new IoBuffer[] {buffer});
        good.put(BufferPool.class, fixture.pool(1, 1));
        good.put(SocketAddress.class, anyLoopbackPort());
        good.put(BlockingPool.class, pool);
        good.put(Callable.class, task);
        good.put(Duration.class, Duration.ZERO);
        good.put(OperationContext.class, OperationContext.withTimeout(Patience.BOUND));
        good.put(EventBatch.class, reactor.newBatch(1));
        good.put(Path.class, Path.of("missing"));
        good.put(OpenOption[].class, new OpenOption[0]);
        good.put(SocketOption.class, StandardSocketOptions.TCP_NODELAY);
        good.putAll(Map.of(Object.class, true, long.class, 0L, int.class, 1, boolean.class, false));
    }

    @AfterEach
    void nothingChanged() {
        pool.close();
        assertThat(buffer.size()).isEqualTo(4);
        if (reactor.isOpen()) {
            assertThat(reactor.counters())
                    .extracting(Counters::operations, Counters::timers)
                    .containsOnly(0);
            wire.far().write("fine");
            assertThat(readText(wire.near())).isEqualTo("fine");
        }
    }

    private static List<Method> methods(Class<?> type) {
        return Stream.of(type.getMethods())
                .filter(method -> !Modifier.isStatic(method.getModifiers()))
                .toList();
    }

    private Object[] goodArguments(Method method) {
        return Stream.of(method.getParameterTypes()).map(good::get).toArray();
    }

    private static void invalid(Object target, Method method, Object[] arguments) {
        Throwable thrown = catchThrowable(() -> method.invoke(target, arguments));
        assertThat(thrown == null ? null : thrown.getCause())
                .as("%s with %s", method, Arrays.toString(arguments))
                .isInstanceOf(ReactorException.class)
                .hasMessageStartingWith("reactor.invalid");
    }

    /** Passes {@code bad} to every method of {@code api} that takes a {@code parameter}. */
    private <T> void invalidEverywhere(Class<T> api, T target, Class<?> parameter, Object bad) {
        good.put(parameter, bad);
        List<Method> takers = methods(api).stream()
                .filter(method -> List.of(method.getParameterTypes()).contains(parameter))
                .toList();
        assertThat(takers).isNotEmpty().allSatisfy(method -> invalid(target, method, goodArguments(method)));
    }

    private void invalidEverywhere(Class<?> parameter, Object bad) {
        invalidEverywhere(Reactor.class, reactor, parameter, bad);
    }

    @Test
    void nullIsInvalidUnlessDeclaredNullable() {
        Map.of(Reactor.class, reactor, Handles.class, handles, Sockets.class, handles.sockets(), IoBuffer.class, buffer)
                .forEach((api, target) -> methods(api).forEach(method -> passEachNull(target, method)));
    }

    private void passEachNull(Object target, Method method) {
        for (int i = 0; i < method.getParameterCount(); i++) {
            if (!method.getParameterTypes()[i].isPrimitive()
                    && !method.getAnnotatedParameterTypes()[i].isAnnotationPresent(Nullable.class)) {
                Object[] arguments = goodArguments(method);
                arguments[i] = null;
                invalid(target, method, arguments);
            }
        }
    }

    @Test
    void aStaleRegistrationIsInvalidAlsoWhenItsSlotIsReused() throws IOException {
        Registration stale = sockets().near();
        reactor.deregister(stale);
        Registration successor = sockets().near();
        invalidEverywhere(Registration.class, stale);
        assertThat(successor.isValid()).isTrue();
    }

    @Test
    void whatBelongsToAnotherReactorIsRefused() throws IOException {
        Reactor other = fixture.reactor(CAPACITY);
        EventBatch tooLarge = fixture.reactor(CAPACITY + 1).newBatch(CAPACITY + 1);
        refused(ErrorCode.LIMIT, () -> reactor.pollNow(tooLarge));
        invalidEverywhere(
                Registration.class, other.register(fixture.socketPair().first(), Interest.NONE));
    }

    @Test
    void aHomeMadeRegistrationOrBatchIsInvalid() {
        for (Class<?> type : List.of(Registration.class, EventBatch.class)) {
            Object real = good.get(type);
            invalidEverywhere(
                    type,
                    Proxy.newProxyInstance(
                            type.getClassLoader(),
                            new Class<?>[] {type},
                            (proxy, method, arguments) -> method.invoke(real, arguments)));
        }
    }

    @Test
    void aLentBufferIsInvalidEverywhere() throws IOException {
        IoBuffer lent = fixture.buffer(8).produce(4);
        long read = parkedRead(sockets().near(), lent);
        invalidEverywhere(IoBuffer.class, lent);
        invalidEverywhere(IoBuffer[].class, new IoBuffer[] {buffer, lent});
        good.putAll(Map.of(byte[].class, new byte[1], ByteBuffer.class, ByteBuffer.allocate(1)));
        methods(IoBuffer.class).stream()
                .filter(method -> !Set.of("capacity", "isLent").contains(method.getName()))
                .forEach(method -> invalid(lent, method, goodArguments(method)));
        reactor.cancel(read);
        failed(read, ErrorCode.CANCELLED);
    }

    @Test
    void aReleasedBufferIsInvalid() {
        IoBuffer released = fixture.buffer(8);
        released.release();
        invalidEverywhere(IoBuffer.class, released);
    }

    @Test
    void aBadArrayLendsNoneOfItsBuffers() {
        invalidEverywhere(IoBuffer[].class, new IoBuffer[] {buffer, buffer});
        invalidEverywhere(IoBuffer[].class, new IoBuffer[] {buffer, null});
        IoBuffer[] tooMany =
                Stream.generate(() -> fixture.buffer(2).produce(1)).limit(1025).toArray(IoBuffer[]::new);
        refused(ErrorCode.LIMIT, () -> reactor.read(wire.near(), tooMany, null));
        refused(ErrorCode.LIMIT, () -> reactor.write(wire.near(), tooMany, null));
        assertThatThrownBy(() -> reactor.write(wire.near(), new IoBuffer[0], null))
                .isInstanceOf(ReactorException.class);
    }

    @Test
    void aReadWithoutRoomIsInvalidAndAWriteOfNothingSucceeds() {
        refused(ErrorCode.INVALID, () -> reactor.read(wire.near(), fixture.buffer("full"), null));
        assertThat(succeeded(reactor.write(wire.near(), fixture.buffer(1), null))
                        .result())
                .isZero();
    }

    @Test
    void socketCallsRefuseOtherHandlesAndClosedOnes() throws IOException {
        OwnedHandle pipe = fixture.pipe().first();
        invalidEverywhere(Sockets.class, handles.sockets(), OwnedHandle.class, pipe);
        OwnedHandle closed = fixture.socketPair().first();
        closed.close();
        invalidEverywhere(Sockets.class, handles.sockets(), OwnedHandle.class, closed);
        Registration notASocket = register(pipe);
        refused(ErrorCode.INVALID, () -> reactor.accept(notASocket, null));
        refused(ErrorCode.INVALID, () -> reactor.connect(notASocket, anyLoopbackPort(), null));
        refused(ErrorCode.INVALID, () -> reactor.receive(notASocket, buffer, null));
        refused(ErrorCode.INVALID, () -> reactor.send(notASocket, buffer, null, null));
    }

    @Test
    void aSocketHasNoObjectSignal() {
        boolean served = reactor.capabilities().has(Capabilities.Feature.OBJECT_WAIT);
        refused(
                served ? ErrorCode.INVALID : ErrorCode.UNSUPPORTED_PLATFORM,
                () -> reactor.awaitSignal(wire.near(), null));
    }

    @Test
    void anUnknownFacetIsUnsupported() {
        refused(ErrorCode.UNSUPPORTED_PLATFORM, () -> Platform.facetOf(handles, String.class));
    }

    @Test
    void anotherThreadMayOnlyDescribeWakeAndClose() {
        Patience.elsewhere(() -> onlyDescribes(Set.of()));
    }

    @Test
    void aClosedReactorOnlyDescribesItself() throws ReflectiveOperationException {
        reactor.close();
        onlyDescribes(Set.of("disown"));
    }

    private Void onlyDescribes(Set<String> harmless) throws ReflectiveOperationException {
        for (Method method : methods(Reactor.class)) {
            if (method.getName().equals("failure")) {
                assertThat(reactor.failure()).isNull();
            } else if (!FROM_ANY_THREAD.contains(method.getName()) && !harmless.contains(method.getName())) {
                invalid(reactor, method, goodArguments(method));
            } else if (method.getReturnType() != void.class) {
                assertThat(method.invoke(reactor, goodArguments(method))).isNotNull();
            }
        }
        return null;
    }
}
