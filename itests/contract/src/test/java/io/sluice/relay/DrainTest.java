package io.sluice.relay;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.contract.support.AdjustableReactors;
import io.sluice.contract.support.Loops;
import io.sluice.streams.IoCallback;
import io.sluice.streams.ReadStream;
import io.sluice.streams.SinkException;
import io.sluice.streams.TransferOptions;
import io.sluice.streams.WriteStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** When a drain ends a session. The copies are fakes, which time out when the test says so. */
@Tag("once")
class DrainTest {
    private final ReactorException timeout = new ReactorException(ErrorCode.TIMEOUT, "idle");

    @RegisterExtension
    final Loops loops = new Loops();

    private Session session;
    private Copy requests;
    private Copy replies;

    @BeforeEach
    void drain() throws IOException {
        Relay relay = loops.keep(new Relay("test", loops.keep(new AdjustableReactors(64, 1).newGroup())));
        Target target = new Target.Echo();
        session = new Session(relay, loops.tcp().near(), target, Limits.of(target));
        requests = new Copy();
        replies = new Copy();
        onLoop(() -> {
            session.monitor.drain();
            session.copy(requests.direction, replies.direction);
        });
    }

    @Test
    void aSilenceThatIsOverDoesNotEndTheSession() {
        requests.end(timeout);
        replies.end(timeout);
        assertThat(session.isOver()).as("while a copy may hold bytes").isFalse();

        requests.end(new SinkException(requests.direction.to, timeout));

        assertThat(session.isOver()).isFalse();
        assertThat(requests.running).isNotNull();
        assertThat(replies.running).isNotNull();
    }

    @Test
    void bytesInOneDirectionLetTheOtherGoOn() {
        requests.end(timeout);
        replies.end(timeout);

        onLoop(() -> requests.options.progress().accept(1));

        assertThat(replies.running).isNotNull();
    }

    @Test
    void theEndOfTheLastCopyThatRunsEndsTheSession() {
        requests.end(timeout);
        replies.end(timeout);

        requests.end(null);

        assertThat(session.isOver()).isTrue();
    }

    @Test
    void shortStepsAddUpToTheDrainsOwn() {
        requests.end(null);
        onLoop(() -> replies.direction.measureStillness(Duration.ofMillis(100)));
        replies.end(new ReactorException(ErrorCode.CANCELLED, "restarted"));

        replies.end(timeout);
        replies.end(timeout);
        assertThat(session.isOver()).isFalse();
        replies.end(timeout);

        assertThat(session.isOver()).isTrue();
    }

    private void onLoop(Runnable step) {
        var unused = loops.loop().call(() -> {
            step.run();
            return step;
        });
    }

    private final class Copy {
        final Direction direction = new Direction(
                session, fake(ReadStream.class), fake(WriteStream.class), TransferOptions.DEFAULT, failure -> {});
        TransferOptions options;
        IoCallback running;

        void end(Throwable failure) {
            IoCallback callback = running;
            running = null;
            onLoop(() -> callback.done(0, failure));
        }

        private <T> T fake(Class<T> type) {
            return type.cast(Proxy.newProxyInstance(
                    type.getClassLoader(), new Class<?>[] {type}, (self, call, args) -> {
                        if (call.getName().equals("transferTo")) {
                            options = (TransferOptions) args[1];
                            running = (IoCallback) args[2];
                        }
                        return null;
                    }));
        }
    }
}
