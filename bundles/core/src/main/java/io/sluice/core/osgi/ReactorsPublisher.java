package io.sluice.core.osgi;

import static java.util.stream.Collectors.joining;

import io.sluice.api.BackendStatus;
import io.sluice.api.Reactors;
import io.sluice.core.Engine;
import io.sluice.core.ReactorScope;
import io.sluice.internal.Log;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;

/**
 * Decides when {@link Reactors} is published. A consumer may open a reactor as it activates, so it should not be started
 * just ahead of its backend. One that fails all the same is left to {@link FailedConsumers}.
 *
 * <pre>
 * WAITING  a configured backend is active  PUBLISHED  later swaps leave the service alone
 * WAITING  three seconds have passed       PUBLISHED  for consumers that name a backend of their own
 * any      close                           CLOSED     unregister
 * </pre>
 */
final class ReactorsPublisher {
    private static final Log LOG = new Log("io.sluice.core");
    private static final long TIMEOUT_SECONDS = 3;

    private enum State {
        WAITING,
        PUBLISHED,
        CLOSED
    }

    private final BundleContext context;
    private final Engine engine;
    private final Reactors view;
    private final CountDownLatch waitIsOver = new CountDownLatch(1);

    /** Whoever raises this from zero does the reviews, its own and those asked for meanwhile. */
    private final AtomicInteger reviewsDue = new AtomicInteger();

    private volatile boolean open;
    private volatile boolean timedOut;
    private volatile boolean closed;
    private State state = State.WAITING;
    private @Nullable ServiceRegistration<Reactors> registration;

    ReactorsPublisher(BundleContext context, Engine engine, Reactors view) {
        this.context = context;
        this.engine = engine;
        this.view = view;
    }

    void open() {
        open = true;
        review();
        if (waitIsOver.getCount() > 0) {
            Thread timer = new Thread(this::awaitTimeout, "sluice-start");
            timer.setDaemon(true);
            timer.start();
        }
    }

    private void awaitTimeout() {
        try {
            if (waitIsOver.await(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            // Cuts the wait short; this thread ends next.
        }
        timedOut = true;
        review();
    }

    void close() {
        closed = true;
        review();
    }

    /** Acts on a change of backends or settings. Any thread may call it, even from a consumer's activation. */
    void review() {
        if (reviewsDue.getAndIncrement() == 0) {
            do {
                try {
                    advance();
                } catch (IllegalStateException bundleStopped) {
                    // The framework has unregistered the service itself.
                    state = State.CLOSED;
                } catch (RuntimeException | Error e) {
                    // Leaving the loop would leave the count raised, and no later review would run.
                    LOG.error("The Reactors service could not be reviewed; the next change tries again", e);
                }
            } while (reviewsDue.decrementAndGet() > 0);
        }
    }

    private void advance() {
        if (closed) {
            enter(State.CLOSED);
            unregister(registration);
        } else if (open && state == State.WAITING) {
            List<String> names = view.settings().backends();
            List<BackendStatus> configured = view.backends().stream()
                    .filter(backend -> names.contains(backend.name()))
                    .toList();
            if (configured.stream().anyMatch(BackendStatus::active)) {
                publish();
            } else if (timedOut) {
                LOG.warn("none of the configured backends " + names + " is active"
                        + configured.stream()
                                .map(b -> "; " + b.name() + ": " + b.reason())
                                .collect(joining()));
                publish();
            }
        }
    }

    private void enter(State next) {
        state = next;
        waitIsOver.countDown();
    }

    private void publish() {
        enter(State.PUBLISHED);
        ServiceFactory<Reactors> perBundle = new ServiceFactory<>() {
            @Override
            public Reactors getService(Bundle bundle, ServiceRegistration<Reactors> service) {
                return engine.scope(nameOf(bundle));
            }

            @Override
            public void ungetService(Bundle bundle, ServiceRegistration<Reactors> service, Reactors scope) {
                ((ReactorScope) scope).close();
            }
        };
        registration = context.registerService(Reactors.class, perBundle, null);
    }

    /** Returns the name under which a bundle's reactors are listed. */
    static String nameOf(Bundle bundle) {
        return Objects.requireNonNullElse(bundle.getSymbolicName(), "bundle-" + bundle.getBundleId());
    }

    /** Unregisters a service, if there is one and it is still registered. */
    static void unregister(@Nullable ServiceRegistration<?> service) {
        try {
            if (service != null) {
                service.unregister();
            }
        } catch (IllegalStateException alreadyGone) {
            // A stopping bundle's services are unregistered by the framework, in any order.
        }
    }
}
