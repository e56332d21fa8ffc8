package io.sluice.contract.streams;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.streams.Call.End;
import io.sluice.contract.support.Endings;
import java.io.EOFException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The calls made on one wire, and what must be true of them once they have ended. A write begins with its number, and every
 * other byte has its high bit set, so what was received shows which writes it came from.
 */
final class StreamModel {
    /** A write of one thread. It is {@code whole} unless it may succeed with a part. */
    static final class Write {
        private final int number;
        private final int thread;
        private final boolean whole;
        private final byte[] bytes;
        private volatile Call call;
        private volatile boolean abandoned;

        private Write(int number, int thread, boolean whole, int length) {
            this.number = number;
            this.thread = thread;
            this.whole = whole;
            bytes = Endings.noise(number, length);
            for (int i = 1; i < length; i++) {
                bytes[i] |= (byte) 0x80;
            }
            bytes[0] = (byte) number;
        }

        Call call() {
            return call;
        }

        /** A view's exception tells a count only for a timeout, a cancel or an interrupt. */
        private boolean isCounted() {
            return call.form() != Form.VIEW || (call.end() != End.CLOSED && call.end() != End.FAILED);
        }

        @Override
        public String toString() {
            return "write " + number + " of thread " + thread + (whole ? ", all of " : ", some of ") + bytes.length
                    + (abandoned ? ", abandoned: " : ": ") + call;
        }
    }

    private final AtomicInteger numbers = new AtomicInteger();
    private final List<Write> writes = new CopyOnWriteArrayList<>();
    private final List<List<Write>> bursts = new CopyOnWriteArrayList<>();
    private final List<Call> reads = new CopyOnWriteArrayList<>();
    private final Set<Call> abandonedReads = ConcurrentHashMap.newKeySet();

    /** The writes in the order in which their bytes came. */
    private final List<Write> arrived = new ArrayList<>();

    Write write(int thread, int length, boolean whole, Function<byte[], Call> make) {
        Write write = new Write(numbers.getAndIncrement(), thread, whole, length);
        assertThat(write.number).isLessThan(0x80);
        write.call = make.apply(write.bytes);
        writes.add(write);
        return write;
    }

    /** Notes writes of which none could end before the last was made. */
    void madeTogether(List<Write> burst) {
        bursts.add(burst);
    }

    /** Makes a read. Threads do so one at a time, since only the order of the reads tells that of their bytes. */
    synchronized Call read(Supplier<Call> make) {
        Call read = make.get();
        reads.add(read);
        return read;
    }

    /** Gives up one of the pending writes, and returns when that has taken effect. */
    void abandonWrite(int which) {
        pick(writes, write -> write.call, which).ifPresent(write -> {
            write.abandoned = true;
            if (write.call.abandon() && write.call.form() == Form.VIEW) {
                write.call.end();
            }
        });
    }

    void abandonRead(int which) {
        pick(reads, read -> read, which).ifPresent(read -> {
            abandonedReads.add(read);
            read.abandon();
        });
    }

    void awaitWrites() {
        writes.forEach(write -> write.call.end());
    }

    boolean aReadFailed() {
        return reads.stream().anyMatch(StreamModel::failed);
    }

    /** Every call ends in a way that its form has, and fails only if a stream was closed under it. */
    void checkEnds(boolean orderly) {
        for (Write write : writes) {
            write.call.assertEnds(
                    End.DONE,
                    End.TIMEOUT,
                    End.CANCELLED,
                    orderly ? End.DONE : End.CLOSED,
                    orderly ? End.DONE : End.FAILED);
            if (write.call.end() == End.DONE) {
                assertThat(write.call.count()).as("%s", write).isBetween(write.whole ? write.bytes.length : 1L, (long)
                        write.bytes.length);
            }
        }
        for (Call read : reads) {
            read.assertEnds(End.DONE, End.TIMEOUT, End.CANCELLED, End.FAILED, orderly ? End.DONE : End.CLOSED);
            assertThat(orderly && failed(read)).as("%s", read).isFalse();
            assertThat(Math.max(0, read.count())).as("the count of %s", read).isEqualTo(read.bytes().length);
        }
    }

    /**
     * What came is the start of one write after another, each once and as long as its count. If the stream is {@code
     * complete}, no counted byte is missing.
     */
    void checkBytes(boolean complete) {
        byte[] received = Wire.concat(reads.stream().map(Call::bytes).toArray(byte[][]::new));
        Map<Integer, Write> missing = writes.stream().collect(Collectors.toMap(write -> write.number, write -> write));
        for (int start = 0, end; start < received.length; start = end) {
            Write write = missing.remove((int) received[start]);
            assertThat(write)
                    .as("the write that byte %d begins, if it has not come before", start)
                    .isNotNull();
            end = start + 1;
            while (end < received.length && received[end] < 0) {
                end++;
            }
            int length = end - start;
            assertThat(Arrays.equals(received, start, end, write.bytes, 0, Math.min(length, write.bytes.length)))
                    .as("the %d bytes at %d are those of %s", length, start, write)
                    .isTrue();
            if (write.isCounted()) {
                long count = write.call.count();
                assertThat((long) length)
                        .as("the bytes of %s", write)
                        .isBetween(complete || end < received.length ? count : 0, count);
            }
            arrived.add(write);
        }
        for (Write write : missing.values()) {
            boolean overtaken =
                    arrived.stream().anyMatch(other -> other.thread == write.thread && other.number > write.number);
            if (complete || overtaken) {
                assertThat(write.call.count()).as("nothing came of %s", write).isZero();
            }
        }
    }

    /** No write goes out behind one that lost bytes while it waited. */
    void checkNoHole() {
        for (List<Write> burst : bursts) {
            Write cut = null;
            for (Write write : burst) {
                if (cut != null) {
                    assertThat(write.call.count() == 0 && !arrived.contains(write))
                            .as("%s is taken along by %s", write, cut)
                            .isTrue();
                } else if (write.call.end() != End.DONE
                        && write.isCounted()
                        && write.call.count() < (write.whole ? write.bytes.length : 1)) {
                    cut = write;
                }
            }
        }
    }

    /** A thread's writes go out in order, and a call that succeeds ends after all that were made before it. */
    void checkOrder() {
        for (int thread : writes.stream().map(write -> write.thread).collect(Collectors.toSet())) {
            assertThat(arrived.stream()
                            .filter(write -> write.thread == thread)
                            .map(write -> write.number)
                            .toList())
                    .as("the order in which the writes of thread %d came", thread)
                    .isSorted();
            assertSuccessesEndLast(writes.stream()
                    .filter(write -> write.thread == thread && !write.abandoned)
                    .map(Write::call)
                    .toList());
        }
        assertSuccessesEndLast(arrived.stream()
                .filter(write -> !write.abandoned && write.call.form() != Form.FUTURE)
                .map(Write::call)
                .toList());
        assertSuccessesEndLast(
                reads.stream().filter(read -> !abandonedReads.contains(read)).toList());
    }

    private static void assertSuccessesEndLast(List<Call> inCallOrder) {
        Call latest = null;
        for (Call call : inCallOrder) {
            if (call.form() == Form.VIEW) {
                continue;
            }
            if (latest == null || call.rank() > latest.rank()) {
                latest = call;
            } else {
                assertThat(call.end())
                        .as("%s ended before the earlier %s", call, latest)
                        .isNotEqualTo(End.DONE);
            }
        }
    }

    private static boolean failed(Call read) {
        return read.end() == End.FAILED && read.failure().getClass() != EOFException.class;
    }

    private static <T> Optional<T> pick(List<T> all, Function<T, Call> call, int which) {
        List<T> pending = all.stream().filter(one -> !call.apply(one).isDone()).toList();
        return pending.isEmpty() ? Optional.empty() : Optional.of(pending.get(which % pending.size()));
    }

    @Override
    public String toString() {
        return Stream.concat(
                        writes.stream().map(Write::toString), reads.stream().map(read -> "read: " + read))
                .collect(Collectors.joining("\n"));
    }
}
