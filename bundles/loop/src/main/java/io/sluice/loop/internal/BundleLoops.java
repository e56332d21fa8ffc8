package io.sluice.loop.internal;

import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import java.util.List;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.ComponentContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ServiceScope;

/** The {@link EventLoopGroup} service, of which each consumer bundle gets its own instance. */
@Component(scope = ServiceScope.BUNDLE, enabled = false, service = EventLoopGroup.class)
public final class BundleLoops implements EventLoopGroup {
    private final EventLoopGroup group;

    /** Opens a scope in the name of the bundle that asks. */
    @Activate
    public BundleLoops(ComponentContext context, @Reference SharedLoops shared) {
        group = shared.scope(String.valueOf(context.getUsingBundle().getSymbolicName()));
    }

    @Override
    public EventLoop next() {
        return group.next();
    }

    @Override
    public List<EventLoop> loops() {
        return group.loops();
    }

    @Override
    public EventLoopGroup scope(String owner) {
        return group.scope(owner);
    }

    @Override
    public void close() {
        throw Arguments.invalid("the service closes when its consumer stops; for a group to close earlier, call scope");
    }

    /** Loops that are stopping close all their consumers' streams together, so that slow peers' times do not add up. */
    @Deactivate
    void deactivate(BundleContext context) {
        boolean loopsStop = context.getBundle().getState() == Bundle.STOPPING
                || context.getServiceReference(SharedLoops.class) == null;
        if (!loopsStop) {
            group.close();
        }
    }
}
