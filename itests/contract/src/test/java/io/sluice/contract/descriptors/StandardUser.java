package io.sluice.contract.descriptors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sluice.api.HandlePair;
import io.sluice.api.IoBuffer;
import io.sluice.api.ReactorException;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoFuture;
import io.sluice.streams.Openers;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.ReadStream;
import io.sluice.streams.StandardStreams;
import io.sluice.streams.StreamFile;
import io.sluice.streams.TransferOptions;
import io.sluice.streams.WriteStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A program that uses its standard streams as its arguments say, and tells on standard error what it saw. */
public final class StandardUser {
    static final int LINES = 20_000;
    static final int BULK_BYTES = 1 << 20;

    private static final Duration MOMENT = Duration.ofMillis(50);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final EventLoop loop;

    private StandardUser(EventLoop loop) {
        this.loop = loop;
    }

    public static void main(String[] arguments) throws Exception {
        try (EventLoop loop =
                EventLoop.open(64, System.getProperty("sluice.backend")).start()) {
            StandardUser user = new StandardUser(loop);
            for (String job : arguments) {
                user.run(job);
            }
        }
        System.err.println("stopped");
    }

    static byte[] bulk() {
        byte[] bytes = new byte[BULK_BYTES];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) ('a' + i % 23);
        }
        return bytes;
    }

    private void run(String job) throws Exception {
        switch (job) {
            case "descriptor" -> keepingFlags(this::readDescriptorAndPrint);
            case "borrowed" -> keepingFlags(this::stallBorrowedOutput);
            case "copyPosix" -> keepingFlags(this::copy);
            case "socket" -> copyOnSocket();
            case "copy" -> copy();
            case "save" -> saveInput();
            case "interrupted" -> interruptReads();
            case "handOver" -> handOverKeptBytes();
            case "stalled" -> stallOutput();
            case "stuck" -> leaveCallsPending();
            case "broken" -> writeToNobody();
            default -> throw new IllegalArgumentException(job);
        }
    }

    private void readDescriptorAndPrint() throws IOException {
        try (PosixDescriptor input = PosixDescriptor.of(loop, new Openers(loop.handles()).standardInput())) {
            System.err.println("read " + text(input.inputStream(PATIENCE), 3).strip());
        }
        for (int i = 0; i < LINES; i++) {
            System.out.println("line " + i);
        }
    }

    /** The timeout can fire only if the write leaves the loop running. */
    private void stallBorrowedOutput() throws IOException {
        try (PosixDescriptor output = PosixDescriptor.of(loop, loop.handles().borrow(1))) {
            ByteBuffer bytes = ByteBuffer.wrap(bulk());
            System.err.println("write " + outcome(output.writeAll(bytes, MOMENT)));
            output.writeAll(bytes).join();
        }
    }

    private void saveInput() throws IOException {
        try (ReadStream input = StandardStreams.input(loop);
                StreamFile file = StreamFile.open(loop, Path.of(System.getenv("SAVE_TO")), CREATE, WRITE)) {
            System.err.println("saved " + input.transferTo(file).join());
        }
    }

    private void copy() {
        System.out.print("<");
        System.out.flush();
        try (ReadStream input = StandardStreams.input(loop);
                WriteStream output = StandardStreams.output(loop);
                WriteStream error = StandardStreams.error(loop)) {
            long bytes = input.transferTo(output, TransferOptions.DEFAULT.withShutdown())
                    .join();
            error.writeAll(UTF_8.encode("copied " + bytes + " from " + input + "\n"))
                    .join();
        }
        System.out.print(">");
        System.out.flush();
    }

    private void copyOnSocket() throws Exception {
        HandlePair pair = loop.handles().socketPair();
        Libc.checked(Libc.C.dup2((int) pair.first().value(), 0));
        Libc.checked(Libc.C.dup2((int) pair.first().value(), 1));
        PosixDescriptor peer = PosixDescriptor.of(loop, pair.second());
        peer.writeAll(UTF_8.encode("hello")).join();
        peer.shutdownOutput().join();
        keepingFlags(this::copy);
        System.err.println("peer got " + text(peer.inputStream(PATIENCE), 7));
    }

    private void interruptReads() throws IOException {
        ReadStream first = StandardStreams.input(loop);
        System.err.println("second open " + refusal(() -> StandardStreams.input(loop)));
        System.err.println("silent read " + outcome(first.readSome(ByteBuffer.allocate(8), MOMENT)));
        CompletableFuture<Integer> pending = first.readSome(ByteBuffer.allocate(8));
        loop.sleep(MOMENT).join();
        first.close();
        System.err.println("closed read " + outcome(pending));
        System.err.println("System.in got " + text(System.in, 3));

        try (ReadStream second = StandardStreams.input(loop)) {
            System.err.println("reopened");
            CompletableFuture<Integer> read = new CompletableFuture<>();
            second.readFully(IoBuffer.allocate(2), PATIENCE, (bytes, failure) -> read.complete((int) bytes));
            System.err.println("stream got " + read.join());
        }
        System.err.println("System.in then got " + text(System.in, 3));

        try (ReadStream third = StandardStreams.input(loop)) {
            InputStream view = third.inputStream(MOMENT);
            while (view.available() < 4) {
                loop.sleep(Duration.ofMillis(1)).join();
            }
            System.err.println("whole read got " + text(view, 8));
        } catch (SocketTimeoutException e) {
            System.err.println("half read timed out");
        }
        try (ReadStream fourth = StandardStreams.input(loop)) {
            System.err.println("next stream got " + text(fourth.inputStream(PATIENCE), 4));
        }
    }

    /** Each call is cut short at another point of its course, and each fifth stream is closed with it. */
    private void handOverKeptBytes() throws Exception {
        ByteBuffer all = ByteBuffer.allocate(BULK_BYTES);
        ReadStream input = StandardStreams.input(loop);
        for (int i = 0; i < 200; i++) {
            ByteBuffer part = ByteBuffer.allocate(100);
            IoFuture<Integer> read = input.readFully(part);
            Patience.spin(i * 5_000L);
            read.cancel(false);
            read.progress().join();
            all.put(part.flip());
            if (i % 5 == 0) {
                input.close();
                input = StandardStreams.input(loop);
            }
        }
        all.put(input.inputStream(PATIENCE).readAllBytes()).flip();
        input.close();
        // Each stream is closed with its write pending, and the next must go behind it.
        while (all.hasRemaining()) {
            try (WriteStream output = StandardStreams.output(loop)) {
                int count = Math.min(all.remaining(), 200_000);
                var unused = output.writeAll(all.slice(all.position(), count));
                all.position(all.position() + count);
            }
        }
        try (WriteStream last = StandardStreams.output(loop)) {
            last.shutdownOutput().join();
        }
    }

    private void stallOutput() {
        try (WriteStream output = StandardStreams.output(loop)) {
            System.err.println("second open " + refusal(() -> StandardStreams.output(loop)));
            ByteBuffer bytes = ByteBuffer.wrap(bulk());
            System.err.println("write " + outcome(output.writeAll(bytes, MOMENT)));
            output.writeAll(bytes).join();
        }
    }

    private void leaveCallsPending() {
        CompletableFuture<?> read = StandardStreams.input(loop).readSome(ByteBuffer.allocate(1));
        CompletableFuture<?> write = StandardStreams.output(loop).writeAll(ByteBuffer.wrap(bulk()));
        loop.sleep(MOMENT).join();
        loop.stop();
        System.err.println("read " + outcome(read));
        System.err.println("write " + outcome(write));
    }

    private void writeToNobody() {
        WriteStream output = StandardStreams.output(loop);
        System.err.println("write " + outcome(output.writeAll(ByteBuffer.wrap(bulk()))));
        System.err.println("close " + outcome(output.closeAsync()));
    }

    private interface Job {
        void run() throws IOException;
    }

    private static void keepingFlags(Job job) throws IOException {
        List<Integer> before = flags();
        job.run();
        System.err.println(flags().equals(before) ? "flags kept" : "flags " + before + " became " + flags());
    }

    /** macOS sets a bit of its own at the first write, above those that a program can set. */
    private static List<Integer> flags() {
        return Stream.of(0, 1, 2)
                .map(fd -> Libc.checked(Libc.C.fcntl(fd, Libc.F_GETFL)) & 0xffff)
                .toList();
    }

    private static String text(InputStream input, int count) throws IOException {
        return new String(input.readNBytes(count), UTF_8);
    }

    private static String refusal(Supplier<?> call) {
        return outcome(CompletableFuture.supplyAsync(call, Runnable::run));
    }

    private static String outcome(CompletableFuture<?> call) {
        Throwable failure = call.handle((value, cause) -> cause).join();
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        if (cause instanceof ReactorException refusal) {
            return refusal.code().name();
        }
        return cause == null ? "succeeded" : cause.getClass().getSimpleName();
    }
}
