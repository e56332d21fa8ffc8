package io.sluice.posix.handle;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.posix.Opened;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Variadic;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Closes on a fake of xnu's {@code ttylclose} under {@code IOSerialBSDClient::close}, and of FreeBSD's {@code
 * ttydev_leave}. A socket lends it a descriptor and its flags.
 */
class BsdTerminalCloseTest {
    private static final Duration LONG = Duration.ofSeconds(20);
    private static final Duration SHORT = Duration.ofMillis(30);
    private static final int BYTES = 3;

    private final List<Runnable> pool = new ArrayList<>();

    @RegisterExtension
    final Opened opened = new Opened();

    enum Flavor {
        MACOSX,
        FREEBSD
    }

    @ParameterizedTest
    @CsvSource({"MACOSX, true", "MACOSX, false", "FREEBSD, true", "FREEBSD, false"})
    void outputIsSentBeforeTheCloseAndOffTheCallersThread(Flavor flavor, boolean serial) throws IOException {
        Terminal terminal = new Terminal(flavor);
        terminal.queued = BYTES;

        close(terminal, serial, pool::add, LONG);

        assertThat(terminal.closed).as("closed by the caller").isFalse();
        pool.forEach(Runnable::run);
        assertThat(terminal.sent).isEqualTo(BYTES);
        assertThat(terminal.closeWaited).isFalse();
        assertThat(terminal.closed).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void whatOnlyThePortsDriverHoldsIsSentToo(Flavor flavor) throws IOException {
        Terminal port = new Terminal(flavor);
        port.inDriver = BYTES;

        close(port, true, Runnable::run, LONG);

        assertThat(port.sent).isEqualTo(BYTES);
        assertThat(port.closeWaited).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aPortThatIsHeldUpClosesInTimeAndKeepsToFlowControl(Flavor flavor) throws IOException {
        Terminal port = new Terminal(flavor);
        port.queued = BYTES;
        port.inDriver = BYTES;
        port.stopped = true;

        close(port, true, Runnable::run, SHORT);

        assertThat(port.closed).isTrue();
        assertThat(port.closeWaited).isFalse();
        assertThat(port.sent).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aTerminalThatIsHeldUpClosesInTimeAndIsNotFlushedUnderOthers(Flavor flavor) throws IOException {
        Terminal terminal = new Terminal(flavor);
        terminal.queued = BYTES;
        terminal.stopped = true;

        close(terminal, false, Runnable::run, SHORT);

        assertThat(terminal.closed).isTrue();
        assertThat(terminal.flushed.getCount()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void aCloseThatThePoolRefusesDoesNotWait(Flavor flavor) throws IOException {
        Terminal port = new Terminal(flavor);
        port.inDriver = BYTES;

        close(
                port,
                true,
                task -> {
                    throw new ReactorException(ErrorCode.LIMIT, "the pool is full");
                },
                LONG);

        assertThat(port.closed).isTrue();
        assertThat(port.closeWaited).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aMasterSideHangsUpAtOnceWhateverItHasNotRead(Flavor flavor) throws IOException {
        Terminal master = new Terminal(flavor);
        master.queued = BYTES;
        master.master = true;

        close(master, false, pool::add, LONG);

        assertThat(master.closed).isTrue();
    }

    private void close(Terminal terminal, boolean serial, Executor executor, Duration patience) throws IOException {
        int fd = (int) opened.socketPair().first().release();
        Descriptors.setNonBlocking(fd, true);
        PosixSerialLines.close(fd, serial, executor, new TerminalClose(terminal, patience));
    }

    /** Unless it is stopped, it sends a byte of its queue between any two looks at that. */
    private static final class Terminal implements TerminalClose.Kernel {
        final CountDownLatch flushed = new CountDownLatch(1);
        private final Flavor flavor;
        int queued;
        int inDriver;
        int sent;
        boolean stopped;
        boolean master;
        boolean closed;
        boolean closeWaited;

        Terminal(Flavor flavor) {
            this.flavor = flavor;
        }

        @Override
        public boolean drainsInClose() {
            return false;
        }

        @Override
        public int unsent(int fd) {
            if (stopped || queued == 0) {
                return queued;
            }
            sent++;
            return queued--;
        }

        @Override
        public boolean isPtyMaster(int fd) {
            return master;
        }

        @Override
        public void drain(int fd) {
            try {
                closeWaited = stopped && !flushed.await(LONG.toSeconds(), TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            sendAll();
        }

        @Override
        public void flush(int fd) {
            queued = 0;
            inDriver = 0;
            flushed.countDown();
        }

        @Override
        public void close(int fd) {
            boolean blocks = (Variadic.fcntl(fd, Abi.constant("F_GETFL"), 0) & Abi.constant("O_NONBLOCK")) == 0;
            if (!master && queued + inDriver > 0 && (blocks || flavor == Flavor.FREEBSD)) {
                closeWaited = true;
                if (!stopped || flavor == Flavor.MACOSX) {
                    sendAll();
                }
            }
            closed = true;
            Descriptors.close(fd);
        }

        private void sendAll() {
            sent += queued + inDriver;
            queued = 0;
            inDriver = 0;
        }
    }
}
