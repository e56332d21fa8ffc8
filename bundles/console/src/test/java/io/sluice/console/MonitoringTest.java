package io.sluice.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Reactor;
import io.sluice.api.Reactors;
import io.sluice.console.jmx.StatusMXBean;
import io.sluice.internal.Log;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("try") // A Monitoring is used by being open.
class MonitoringTest {

    @Test
    void aProxyReadsTheBeanAndGetsOnlyJdkExceptions() throws Exception {
        try (Monitoring beans = Monitoring.jmx();
                Reactor reactor = Reactors.shared().withCapacity(8, "blocking")) {
            reactor.scheduleAfter(Duration.ofDays(1), 0);
            StatusMXBean status =
                    JMX.newMXBeanProxy(server(), new ObjectName("io.sluice:type=Status"), StatusMXBean.class);

            assertThat(status.getReactors().get(reactor.status().id()).counters())
                    .isEqualTo(reactor.counters());
            assertThat(status.getBackends().get("blocking").active()).isTrue();
            assertThat(status.getPool().workers()).isPositive();
            assertThatThrownBy(() -> status.registrations(-1))
                    .isExactlyInstanceOf(IllegalArgumentException.class)
                    .hasMessage("no open reactor has the id -1")
                    .hasNoCause();
        }
        assertThat(beanNames()).isEmpty();
    }

    @Test
    void aSecondSluiceGetsNamesOfItsOwnAndClosesOnlyThose() throws Exception {
        Monitoring earlier = Monitoring.jmx();
        earlier.close();
        try (Monitoring first = Monitoring.jmx()) {
            earlier.close();
            try (Monitoring second = Monitoring.jmx()) {
                assertThat(beanNames()).hasSize(4).contains(new ObjectName("io.sluice:type=Health,instance=2"));
            }
            assertThat(beanNames()).hasSize(2).contains(new ObjectName("io.sluice:type=Health"));
        }
    }

    /** The one test here that touches the recorder, which cannot be made uninitialized again. */
    @Test
    void theEventsWaitForARecordingAndEndWithTheirMonitoring(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("test.jfr");
        try (Monitoring events = Monitoring.flightRecorder();
                Reactor reactor = Reactors.shared().withCapacity(24, "blocking")) {
            new Log("io.sluice.test").info("before");
            assertThat(FlightRecorder.isInitialized()).isFalse();
            assertThatThrownBy(Monitoring::flightRecorder).hasMessageContaining("on already");

            try (Recording recording = new Recording()) {
                recording.enable("io.sluice.Reactor").with("period", "endChunk");
                recording.start();
                new Log("io.sluice.test").error("during", new IllegalStateException("why"));
                reactor.scheduleAfter(Duration.ofDays(1), 0);
                recording.stop();
                recording.dump(file);
            }
        }

        assertThat(recorded(file, "io.sluice.Reactor")).anySatisfy(event -> {
            assertThat(event.getString("backend")).isEqualTo("blocking");
            assertThat(event.getInt("capacity")).isEqualTo(24);
            assertThat(event.getInt("timers")).isOne();
        });
        assertThat(recorded(file, "io.sluice.Log"))
                .map(event ->
                        event.getString("level") + " " + event.getString("message") + " " + event.getString("cause"))
                .containsExactly("ERROR during java.lang.IllegalStateException: why");
        assertThat(FlightRecorder.getFlightRecorder().getEventTypes())
                .map(EventType::getName)
                .noneMatch(name -> name.startsWith("io.sluice"));
    }

    private static List<RecordedEvent> recorded(Path file, String type) throws Exception {
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().equals(type))
                .toList();
    }

    private static Set<ObjectName> beanNames() throws Exception {
        return server().queryNames(new ObjectName("io.sluice:*"), null);
    }

    private static MBeanServer server() {
        return ManagementFactory.getPlatformMBeanServer();
    }
}
