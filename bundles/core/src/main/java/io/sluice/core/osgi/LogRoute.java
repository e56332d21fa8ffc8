package io.sluice.core.osgi;

import io.sluice.internal.Log;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;
import org.osgi.util.tracker.ServiceTracker;

/**
 * Sends Sluice's log to the Log Service while there is one. That package is optional, so only the nested class names
 * its types, and it is loaded only once a service has been found.
 */
final class LogRoute implements AutoCloseable {
    private final ServiceTracker<Object, Object> services;

    LogRoute(BundleContext context) {
        services = new ServiceTracker<>(context, "org.osgi.service.log.LoggerFactory", null);
        services.open();
        Log.redirect(this::log);
    }

    private void log(String logger, Level level, String message, @Nullable Throwable cause) {
        Object service = services.getService();
        if (service == null || !LogServiceCall.log(service, logger, level, message, cause)) {
            System.getLogger(logger).log(level, message, cause);
        }
    }

    @Override
    public void close() {
        Log.redirect(null);
        services.close();
    }

    private static final class LogServiceCall {
        /** Returns false if the service is of a version of the package that this bundle is not wired to. */
        static boolean log(Object service, String name, Level level, String message, @Nullable Throwable cause) {
            if (!(service instanceof LoggerFactory factory)) {
                return false;
            }
            Logger logger = factory.getLogger(name);
            // Karaf's log readers are given the format and not its result, so the message is the format wherever that
            // is safe. With a cause, a user's braces in it would be taken for placeholders.
            if (cause == null) {
                switch (level) {
                    case ERROR -> logger.error(message);
                    case WARNING -> logger.warn(message);
                    default -> logger.info(message);
                }
                return true;
            }
            boolean plain = !message.contains("{");
            String format = plain ? message : "{}";
            Object[] arguments = plain ? new Object[] {cause} : new Object[] {message, cause};
            switch (level) {
                case ERROR -> logger.error(format, arguments);
                case WARNING -> logger.warn(format, arguments);
                default -> logger.info(format, arguments);
            }
            return true;
        }
    }
}
