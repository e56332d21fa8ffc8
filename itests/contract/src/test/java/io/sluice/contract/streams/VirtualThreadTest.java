package io.sluice.contract.streams;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Patience;
import io.sluice.streams.TcpStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A socket's blocking views on virtual threads, which never wait in a system call. */
@Tag("linux")
@EnabledForJreRange(min = JRE.JAVA_21)
class VirtualThreadTest {
    @RegisterExtension
    final Loops loops = new Loops();

    /** A slow first read makes the next one go to the loop, so a slow machine gets more tries. */
    @Test
    void aReadTakesBytesThatHaveArrivedWhileTheLoopIsBusy() throws Exception {
        Pair<TcpStream> tcp = loops.tcp();
        boolean alone = false;
        for (int round = 0; round < 20 && !alone; round++) {
            InputStream input = tcp.near().inputStream(BOUND);
            tcp.far().outputStream(BOUND).write(new byte[] {1});
            assertThat(join(startVirtual(() -> input.read(new byte[8])))).isOne();
            tcp.far().outputStream(BOUND).write(new byte[] {2});
            until(() -> Patience.elsewhere(input::available) == 1, () -> "the byte did not arrive");

            CompletableFuture<Void> gate = Loops.stall(loops.loop());
            CompletableFuture<Thread> reader = new CompletableFuture<>();
            Future<Integer> read = startVirtual(() -> {
                reader.complete(Thread.currentThread());
                return input.read();
            });
            until(() -> read.isDone() || join(reader).getState() == Thread.State.WAITING, () -> "the read spins");
            alone = read.isDone();
            gate.complete(null);

            assertThat(join(read)).isEqualTo(2);
        }
        assertThat(alone).as("a read ended without the loop").isTrue();
    }

    @Test
    void moreConversationsThanCarriersLoseNoByte() throws Exception {
        List<Future<?>> threads = new ArrayList<>();
        for (int i = 0; i < 32; i++) {
            Pair<TcpStream> tcp = loops.tcp();
            byte[] script = Endings.noise(i, Loops.scaled(1_000));
            threads.add(startVirtual(
                    () -> tcp.far().inputStream(BOUND).transferTo(tcp.far().outputStream(BOUND))));
            threads.add(startVirtual(() -> converse(tcp.near(), script)));
        }

        threads.forEach(Patience::join);
    }

    @Test
    void aReadThatHasJustBegunEndsWithAnInterruptOrAClose() throws Exception {
        for (int round = 0; round < 20; round++) {
            Pair<TcpStream> tcp = loops.tcp();
            boolean closes = round % 2 == 0;
            tcp.far().outputStream(BOUND).write(0);
            CompletableFuture<Thread> reader = new CompletableFuture<>();
            Future<Throwable> outcome = startVirtual(() -> {
                InputStream input = tcp.near().inputStream();
                assertThat(input.read(new byte[8])).isOne();
                reader.complete(Thread.currentThread());
                return catchThrowable(input::read);
            });
            join(reader);
            Patience.spin(5_000L * round);

            if (closes) {
                tcp.near().close();
            } else {
                join(reader).interrupt();
            }

            assertThat(join(outcome))
                    .isInstanceOf(closes ? ClosedChannelException.class : InterruptedIOException.class);
        }
    }

    private static Void converse(TcpStream stream, byte[] script) throws IOException {
        InputStream input = stream.inputStream(BOUND);
        OutputStream output = stream.outputStream(BOUND);
        byte[] reply = new byte[8];
        for (byte next : script) {
            output.write(next);
            assertThat(input.read(reply)).isOne();
            assertThat(reply[0]).isEqualTo(next);
        }
        return join(stream.shutdownOutput());
    }

    private static <T> Future<T> startVirtual(Callable<T> work) throws ReflectiveOperationException {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
        return task;
    }
}
