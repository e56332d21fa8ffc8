package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.CLOSED;
import static io.sluice.contract.streams.Call.End.DONE;
import static io.sluice.contract.streams.Call.End.FAILED;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.streams.IoObject.FOREVER;
import static org.assertj.core.api.Assertions.fail;

import io.sluice.contract.support.Patience;
import io.sluice.contract.support.SwappableEngine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The threads of one round of {@link RandomCallsTest}: three write, two read, and one disturbs them. */
final class RandomRound {
    /** How the round ends. */
    enum Finish {
        /** The sink is closed after a last write, when every other has ended. */
        ORDERLY,
        /** The sink is closed amid the calls. */
        SINK_CLOSES,
        /** The source is closed amid the calls. */
        SOURCE_CLOSES
    }

    private static final int WRITERS = 3;
    private static final int BURSTS = 10;
    private static final int READERS = 2;
    private static final int READS = 25;
    private static final int DISTURBANCES = 8;

    private final Wire wire;
    private final SwappableEngine engine;
    private final SplittableRandom seeds;
    private final Finish finish;
    private final StreamModel model = new StreamModel();

    /** Keeps cancels out of a burst of writes, since a write that is made after a cancel is not taken along. */
    private final ReadWriteLock cancels = new ReentrantReadWriteLock();

    RandomRound(Wire wire, SwappableEngine engine, long seed) {
        this.wire = wire;
        this.engine = engine;
        seeds = new SplittableRandom(seed);
        finish = Finish.values()[Math.max(0, seeds.nextInt(-1, 3))];
    }

    void run() {
        List<Future<?>> threads = new ArrayList<>();
        for (int i = 0; i < WRITERS; i++) {
            int thread = i;
            threads.add(start(BURSTS, (random, step) -> writeBurst(thread, random)));
        }
        for (int i = 0; i < READERS; i++) {
            threads.add(start(READS, (random, step) -> readOnce(random)));
        }
        int closeAt = seeds.nextInt(DISTURBANCES);
        threads.add(start(DISTURBANCES, (random, step) -> disturb(random, step == closeAt)));
        threads.forEach(Patience::join);

        if (finish == Finish.SOURCE_CLOSES) {
            wire.sink.cancel();
            readToTheEnd();
        } else if (wire.type.hasPeer()) {
            Future<?> reader = Patience.start(Executors.callable(this::readToTheEnd));
            CompletableFuture<Void> closed = closeSink();
            join(reader);
            wire.source.close();
            join(closed.exceptionally(undelivered -> finish == Finish.ORDERLY ? fail(undelivered) : null));
        } else {
            join(closeSink());
            readToTheEnd();
        }
        check();
    }

    private Future<?> start(int steps, ObjIntConsumer<SplittableRandom> action) {
        SplittableRandom random = seeds.split();
        return Patience.start(() -> {
            for (int step = 0; step < steps; step++) {
                action.accept(random, step);
                LockSupport.parkNanos(random.nextInt(8_000_000 / steps));
            }
            return null;
        });
    }

    private void writeBurst(int thread, SplittableRandom random) {
        Form form = pick(random, List.of(Form.values()));
        boolean together = random.nextBoolean();
        Supplier<List<StreamModel.Write>> burst = () -> Stream.generate(() -> writeOnce(thread, form, random))
                .limit(random.nextInt(1, 5))
                .toList();
        if (!together) {
            var unused = burst.get();
            return;
        }
        cancels.readLock().lock();
        try {
            model.madeTogether(form.together(wire.loop(), burst));
        } finally {
            cancels.readLock().unlock();
        }
    }

    private StreamModel.Write writeOnce(int thread, Form form, SplittableRandom random) {
        boolean whole = random.nextInt(5) > 0;
        Duration timeout = timeout(random);
        return model.write(
                thread,
                length(random),
                whole,
                bytes -> whole ? form.write(wire.sink, bytes, timeout) : form.writeSome(wire.sink, bytes, timeout));
    }

    private void readOnce(SplittableRandom random) {
        Form form = pick(random, List.of(Form.values()));
        int room = length(random);
        Duration timeout = timeout(random);
        // A view's readNBytes is several reads, between which another thread's can come.
        boolean fully = random.nextInt(3) == 0 && form != Form.VIEW;
        model.read(
                () -> fully ? form.readFully(wire.source, room, timeout) : form.readSome(wire.source, room, timeout));
    }

    private void disturb(SplittableRandom random, boolean closing) {
        Form thread = random.nextBoolean() ? Form.FUTURE : Form.FUTURE_ON_LOOP;
        int choice = random.nextInt(6);
        int which = random.nextInt(8);
        if (choice == 0) {
            engine.swap();
        } else {
            cancels.writeLock().lock();
            try {
                switch (choice) {
                    case 1 -> thread.run(wire.loop(), wire.sink::cancelWrite);
                    case 2 -> thread.run(wire.loop(), wire.source::cancelRead);
                    case 3 -> model.abandonRead(which);
                    default -> model.abandonWrite(which);
                }
            } finally {
                cancels.writeLock().unlock();
            }
        }
        if (closing && finish != Finish.ORDERLY) {
            var unused = thread.call(wire.loop(), (finish == Finish.SINK_CLOSES ? wire.sink : wire.source)::closeAsync);
        }
    }

    private CompletableFuture<Void> closeSink() {
        if (finish == Finish.ORDERLY) {
            model.awaitWrites();
            model.write(0, 1, true, bytes -> Form.FUTURE.write(wire.sink, bytes))
                    .call()
                    .assertEnds(DONE);
        }
        return wire.sink.closeAsync();
    }

    private void readToTheEnd() {
        Call read;
        do {
            read = model.read(() -> Form.CALLBACK.readSome(wire.source, 1 << 16, BOUND));
        } while (read.assertEnds(DONE, FAILED, CLOSED).count() > 0);
    }

    /** A reset may destroy bytes that had been written, but then the reader is told. */
    private void check() {
        boolean resets = wire.type == StreamType.TCP || wire.type.isTls();
        boolean cut = finish == Finish.SINK_CLOSES && resets && (model.aReadFailed() || !wire.type.showsACut());
        model.checkEnds(finish == Finish.ORDERLY);
        model.checkBytes(!cut && finish != Finish.SOURCE_CLOSES);
        model.checkNoHole();
        model.checkOrder();
    }

    private static int length(SplittableRandom random) {
        return random.nextInt(1, pick(random, List.of(4, 100, 5_000, 70_000, 200_000)));
    }

    private static Duration timeout(SplittableRandom random) {
        return random.nextInt(6) == 0 ? Duration.ofNanos(random.nextInt(3_000_000)) : FOREVER;
    }

    private static <T> T pick(SplittableRandom random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public String toString() {
        return wire.type + ", " + finish + "\n" + model;
    }
}
