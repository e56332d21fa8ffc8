package io.sluice.internal;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the implementations behind the API's static methods: through {@link ServiceLoader} in a plain program, and from
 * the bundle that installed one in a container.
 */
public final class Providers {
    private static final Map<Class<?>, Object> FOUND = new ConcurrentHashMap<>();

    private Providers() {}

    /** Offers a provider for as long as its bundle is active. */
    public static <T> void install(Class<T> type, T provider) {
        FOUND.put(type, provider);
    }

    /** Removes a provider, so that nothing here keeps its bundle's classes alive. */
    public static <T> void remove(Class<T> type, T provider) {
        FOUND.remove(type, provider);
    }

    /** Creates every provider of one of this bundle's service types that is on the class path or module path. */
    public static <T> List<T> load(Class<T> type) {
        return ServiceLoader.load(type, Providers.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    /** Returns the one provider, or throws {@code reactor.unsupported_platform} naming the bundle that is missing. */
    public static synchronized <T> T require(Class<T> type, String bundle) {
        Object provider = FOUND.get(type);
        if (provider == null) {
            provider = load(type).stream().findFirst().orElseThrow(() -> missing(bundle));
            FOUND.put(type, provider);
        }
        return type.cast(provider);
    }

    private static ReactorException missing(String bundle) {
        return new ReactorException(
                ErrorCode.UNSUPPORTED_PLATFORM,
                bundle + " is not there; put its jar on the class path or module path, or start its bundle");
    }
}
