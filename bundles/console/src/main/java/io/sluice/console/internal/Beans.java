package io.sluice.console.internal;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import javax.management.InstanceAlreadyExistsException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanRegistrationException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** The beans' registrations with the platform MBean server. */
public final class Beans {
    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    private final List<ObjectName> names = new ArrayList<>();

    /** Registers the beans. */
    public Beans(StatusReader reader) {
        register("io.sluice:type=Status", new StatusBean(reader));
        register("io.sluice:type=Health", new HealthBean(reader));
    }

    /** One JVM can hold several frameworks or applications, each with a Sluice of its own. */
    private void register(String name, Object bean) {
        for (int instance = 1; ; instance++) {
            try {
                ObjectName free = new ObjectName(instance == 1 ? name : name + ",instance=" + instance);
                names.add(server.registerMBean(bean, free).getObjectName());
                return;
            } catch (InstanceAlreadyExistsException taken) {
                // Try the next number.
            } catch (JMException e) {
                throw new IllegalStateException("cannot register " + name, e);
            }
        }
    }

    /** Unregisters the beans. A second call does nothing. */
    public synchronized void close() {
        for (ObjectName name : names) {
            try {
                server.unregisterMBean(name);
            } catch (InstanceNotFoundException gone) {
                // Any JMX client may unregister a bean.
            } catch (MBeanRegistrationException e) {
                throw new IllegalStateException("cannot unregister " + name, e);
            }
        }
        names.clear();
    }
}
