package io.sluice.relay;

import io.sluice.loop.EventLoopGroup;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * What the relays share, and what outlives each: the loops, the relays that still drain, and the addresses that are waited
 * for. Every relay depends on this service, so in a stop they have all begun to drain before it waits for them.
 */
@Component(immediate = true, service = Relays.class)
public final class Relays {
    private static final Duration DRAIN = Duration.ofSeconds(30);

    /** A stop has three seconds, and the resets need some of that. */
    private static final Duration STOP = Duration.ofMillis(2_500);

    private final EventLoopGroup loops;
    private final Map<Relay, CompletableFuture<?>> draining = new ConcurrentHashMap<>();
    private final Map<Relay, Entrance> awaited = new ConcurrentHashMap<>();

    /** Keeps the loops open for as long as any relay may drain. */
    @Activate
    public Relays(@Reference EventLoopGroup loops) {
        this.loops = loops;
    }

    Relay create(String name) {
        return new Relay(name, loops);
    }

    /** Has a relay deliver what it has taken, and then closes it. Returns at once. */
    void retire(Relay relay) {
        CompletableFuture<?> drained = relay.drain().completeOnTimeout(null, DRAIN.toMillis(), TimeUnit.MILLISECONDS);
        draining.put(relay, drained);
        var unused = drained.thenRunAsync(() -> {
            relay.close();
            draining.remove(relay);
        });
    }

    /** Notes the busy address that a relay waits for, or that it waits for none. */
    void await(Relay relay, @Nullable Entrance busy) {
        awaited.compute(relay, (key, earlier) -> busy);
    }

    /** Tells whether another relay waits for the address that this one listens on. */
    boolean isInTheWay(Relay relay) {
        return relay.address()
                .map(Entrance::parse)
                .filter(held -> awaited.entrySet().stream()
                        .anyMatch(other ->
                                other.getKey() != relay && other.getValue().mayCollide(held)))
                .isPresent();
    }

    /** The loops' service closes what is left, for all relays at once. */
    @Deactivate
    void stop() {
        CompletableFuture.allOf(draining.values().toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, STOP.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        draining.keySet().forEach(Relay::resetSessions);
    }
}
