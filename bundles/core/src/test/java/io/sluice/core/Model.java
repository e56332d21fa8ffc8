package io.sluice.core;

import static io.sluice.core.FakeKernel.check;

import io.sluice.api.Counters;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationKind;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.spi.Target;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What a caller of one reactor knows, kept in plain collections, and the check of every event against it. */
final class Model {
    /** A handle as its user sees it. It outlives a release, so that its stream can go on under a new registration. */
    static final class Channel {
        final FakeHandle handle;
        Registration registration;
        Interest interest = Interest.NONE;
        long bytesRead;
        long bytesWritten;
        boolean reportedReady;

        Channel(FakeHandle handle) {
            this.handle = handle;
        }
    }

    /** An operation that has not had its event. It is its own attachment. */
    static final class Pending {
        final OperationKind kind;
        final Channel channel;
        final Registration registration;
        final Interest direction;
        final List<IoBuffer> buffers;
        long position;
        int runs;
        boolean cancelled;
        Long expiry;

        /** Whether a deadline that was later replaced had passed by then. */
        boolean expired;

        /** Whether it has been without a backend or pool. */
        boolean stranded;

        Pending(OperationKind kind, Channel channel, Interest direction, List<IoBuffer> buffers) {
            this.kind = kind;
            this.channel = channel;
            this.registration = channel == null ? null : channel.registration;
            this.direction = direction;
            this.buffers = buffers;
        }
    }

    record Timer(long deadline, long id) {}

    final List<Channel> registered = new ArrayList<>();
    final List<Channel> deregistered = new ArrayList<>();
    final Map<Long, Pending> operations = new LinkedHashMap<>();

    /** In the order started. */
    final List<Timer> timers = new ArrayList<>();

    final List<Long> endedIds = new ArrayList<>(List.of(0L));
    boolean wakeupRequested;

    private final Set<Long> issuedIds = new HashSet<>();
    private final FakeKernel kernel;
    private final Map<String, Integer> seen;

    /** Creates an empty model that counts each kind of outcome in {@code seen}. */
    Model(FakeKernel kernel, Map<String, Integer> seen) {
        this.kernel = kernel;
        this.seen = seen;
    }

    long issued(long id) {
        check(id > 0 && issuedIds.add(id), "an id was issued twice");
        return id;
    }

    Stream<Pending> operationsOn(Channel channel) {
        return operations.values().stream().filter(pending -> pending.channel == channel);
    }

    boolean isPast(Long deadline) {
        return deadline != null && kernel.now() - deadline >= 0;
    }

    void accept(Event event) {
        seen.merge(event.kind().name(), 1, Integer::sum);
        switch (event.kind()) {
            case READY -> ready(event);
            case COMPLETED -> completed(event);
            case TIMER -> fired(event);
            case WAKEUP -> {
                check(wakeupRequested, "a wakeup that nobody asked for");
                wakeupRequested = false;
            }
            case BACKEND_CHANGED -> {}
            case VOID -> throw new AssertionError("a poll returned a stale event");
        }
    }

    /** Checks what holds between any two calls. */
    void checkAgainst(Counters counters) {
        check(counters.operations() == operations.size(), "the count of operations is wrong");
        check(counters.timers() == timers.size(), "the count of timers is wrong");
        check(counters.quarantined() == 0, "an operation was abandoned by a kernel that answers");
        for (Pending pending : operations.values()) {
            check(pending.buffers.stream().allMatch(IoBuffer::isLent), "a buffer came back without its event");
        }
        for (Channel channel : registered) {
            check(channel.registration.isValid() && channel.handle.isOpen(), "a registration ended by itself");
        }
        for (Channel channel : deregistered) {
            check(!channel.handle.isOpen() || operationsOn(channel).findAny().isPresent(), "a handle was left open");
        }
        deregistered.removeIf(channel -> !channel.handle.isOpen());
        check(counters.registrations() == registered.size() + deregistered.size(), "the count of slots is wrong");
    }

    /** Checks that nothing which could have happened is still waiting, once a well-behaved kernel has been polled. */
    void checkSettled(FakeDriver driver) {
        check(!wakeupRequested, "a wakeup was lost");
        for (Pending pending : operations.values()) {
            check(!pending.cancelled && !pending.direction.isEmpty(), "an operation never ended");
            check(!pending.direction.includesAny(pending.channel.handle.ready()), "an operation missed its chance");
        }
        for (Channel channel : registered) {
            boolean due = channel.interest.includesAny(channel.handle.ready())
                    && driver.serves((Target) channel.registration);
            check(!due || channel.reportedReady, "readiness was lost");
        }
    }

    private void ready(Event event) {
        Channel channel = (Channel) event.attachment();
        check(registered.contains(channel) && event.id() == channel.registration.id(), "a stale event");
        check(
                !event.ready().isEmpty() && channel.interest.select(event.ready()) == event.ready(),
                "unwanted readiness");
        check(!event.ready().includesAny(Interest.HANGUP), "a stale report reached a live registration");
        channel.reportedReady = true;
    }

    private void fired(Event event) {
        long now = kernel.now();
        Timer first = timers.stream()
                .reduce((a, b) -> b.deadline() - now < a.deadline() - now ? b : a)
                .orElse(null);
        check(first != null && first.id() == event.id(), "a stale timer, or one out of order");
        check(isPast(first.deadline()) && event.token() == first.deadline(), "an early timer, or a wrong token");
        timers.remove(first);
        endedIds.add(first.id());
    }

    private void completed(Event event) {
        Pending pending = operations.remove(event.id());
        check(pending != null && event.attachment() == pending, "an operation ended twice, or as another");
        check(event.operation() == pending.kind, "an operation changed its kind");
        check(pending.channel == null || event.registration() == pending.registration, "the wrong registration");
        check(pending.buffers.stream().noneMatch(IoBuffer::isLent), "an event did not return its buffers");
        endedIds.add(event.id());
        boolean succeeded = event.failure() == null;
        seen.merge(
                succeeded
                        ? pending.kind + (pending.cancelled ? " beat its cancel" : "")
                        : cause(pending, event.failure()),
                1,
                Integer::sum);
        switch (pending.kind) {
            case READ -> read(pending, event);
            case WRITE -> wrote(pending, event);
            case READ_AT -> checkBytes(pending, pending.position, event.result(), pending.buffers);
            case WAIT -> check(succeeded == event.ready().includesAny(pending.direction), "a wait ended for nothing");
            case TASK -> check(pending.runs == (succeeded ? 1 : 0), "a task's event does not say whether it ran");
            default -> {
                if (succeeded) {
                    event.accepted().close();
                }
            }
        }
    }

    /** Names a failure's cause, which the caller or the kernel must have given. */
    private String cause(Pending pending, Throwable failure) {
        if (failure.getMessage().contains(FakeKernel.INJECTED)) {
            return FakeKernel.INJECTED;
        }
        if (failure.getMessage().contains(FakeRequest.NO_DIRECT_MEMORY)) {
            return FakeRequest.NO_DIRECT_MEMORY;
        }
        if (failure.getMessage().contains("the pool had no memory") && pending.direction.isEmpty()) {
            return "no memory in the pool";
        }
        ErrorCode code = ((ReactorException) failure).code();
        boolean explained = switch (code) {
            case CANCELLED -> pending.cancelled;
            case TIMEOUT -> pending.expired || isPast(pending.expiry);
            case UNAVAILABLE -> pending.stranded;
            case LIMIT -> pending.kind == OperationKind.READ && pending.buffers.isEmpty();
            default -> false;
        };
        check(explained, "an operation failed without cause: " + failure);
        return code.toString();
    }

    private static void read(Pending pending, Event event) {
        Channel channel = pending.channel;
        boolean pooled = pending.buffers.isEmpty() && event.result() > 0;
        checkBytes(pending, channel.bytesRead, event.result(), pooled ? List.of(event.buffer()) : pending.buffers);
        if (pooled) {
            event.buffer().release();
        }
        channel.bytesRead += event.result();
        check(channel.bytesRead == channel.handle.bytesRead, "a read lost bytes");
    }

    private static void wrote(Pending pending, Event event) {
        Channel channel = pending.channel;
        channel.bytesWritten += event.result();
        check(channel.bytesWritten == channel.handle.bytesWritten, "a write misreported its progress");
        int offered = pending.buffers.stream().mapToInt(IoBuffer::capacity).sum();
        checkBytes(pending, channel.bytesWritten, offered - event.result(), pending.buffers);
    }

    private static void checkBytes(Pending pending, long position, long count, List<IoBuffer> buffers) {
        ByteArrayOutputStream held = new ByteArrayOutputStream();
        buffers.forEach(buffer -> held.writeBytes(buffer.drain()));
        check(
                Arrays.equals(held.toByteArray(), pending.channel.handle.bytesAt(position, (int) count)),
                "the wrong bytes");
    }
}
