package io.sluice.core.osgi;

import static org.osgi.resource.Namespace.EFFECTIVE_RESOLVE;
import static org.osgi.resource.Namespace.REQUIREMENT_EFFECTIVE_DIRECTIVE;
import static org.osgi.resource.Namespace.REQUIREMENT_FILTER_DIRECTIVE;
import static org.osgi.resource.Namespace.REQUIREMENT_RESOLUTION_DIRECTIVE;
import static org.osgi.resource.Namespace.RESOLUTION_MANDATORY;

import io.sluice.api.BackendStatus;
import io.sluice.api.ReactorService;
import io.sluice.internal.BackendNames;
import io.sluice.spi.Backend;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.namespace.NativeNamespace;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;

/** Knows the backends from their bundles' manifests, which can be read even when a bundle cannot run. */
final class BackendBundles {
    private static final List<String> PLATFORMS = List.of("io.sluice.posix", "io.sluice.win32");

    private final BundleContext context;

    BackendBundles(BundleContext context) {
        this.context = context;
    }

    Set<String> names() {
        return declared().keySet();
    }

    /** Says, for each installed backend, why it would be absent; {@code ifStarted} is the reason for a started one. */
    List<BackendStatus> explain(String ifStarted) {
        return declared().entrySet().stream()
                .map(backend -> new BackendStatus(backend.getKey(), false, reason(backend.getValue(), ifStarted)))
                .toList();
    }

    /** Says what keeps the platform bundle for this system from running, or that there is none. */
    String explainPlatforms() {
        List<BundleRevision> installed = Stream.of(context.getBundles())
                .map(bundle -> bundle.adapt(BundleRevision.class))
                .filter(revision -> revision != null
                        && PLATFORMS.stream().anyMatch(name -> name.equals(revision.getSymbolicName())))
                .toList();
        for (BundleRevision platform : installed) {
            if (unmet(platform).stream().noneMatch(BackendBundles::isNative)) {
                return reason(platform, "it has not published its platform; see the log");
            }
        }
        return "none that is installed runs on " + system() + ". On x86-64 and aarch64, io.sluice.posix serves Linux,"
                + " macOS and FreeBSD, and io.sluice.win32 serves Windows";
    }

    private Map<String, BundleRevision> declared() {
        Map<String, BundleRevision> declared = new LinkedHashMap<>();
        for (Bundle bundle : context.getBundles()) {
            BundleRevision revision = bundle.adapt(BundleRevision.class);
            if (revision != null) {
                for (BundleCapability capability : revision.getDeclaredCapabilities(Backend.NAMESPACE)) {
                    if (capability.getAttributes().get(ReactorService.BACKEND) instanceof String name) {
                        declared.put(BackendNames.canonical(name), revision);
                    }
                }
            }
        }
        return declared;
    }

    private String reason(BundleRevision revision, String ifStarted) {
        String bundle = "bundle " + revision.getSymbolicName();
        return switch (revision.getBundle().getState()) {
            case Bundle.INSTALLED -> bundle + whyUnresolved(revision);
            case Bundle.STARTING, Bundle.ACTIVE -> bundle + " is started, but " + ifStarted;
            default -> bundle + " is stopped; start it";
        };
    }

    private List<BundleRequirement> unmet(BundleRevision revision) {
        FrameworkWiring framework =
                context.getBundle(Constants.SYSTEM_BUNDLE_LOCATION).adapt(FrameworkWiring.class);
        return revision.getDeclaredRequirements(null).stream()
                .filter(need -> isNeededToResolve(need.getDirectives()))
                .filter(need -> framework.findProviders(need).isEmpty())
                .toList();
    }

    private String whyUnresolved(BundleRevision revision) {
        List<BundleRequirement> unmet = unmet(revision);
        for (BundleRequirement need : unmet) {
            if (isNative(need)) {
                return " is not for this system, " + system() + "; it needs " + NativeFilter.inWords(filter(need));
            }
        }
        return unmet.isEmpty()
                ? " is not resolved; start it, and the framework names any obstacle"
                : " cannot resolve; install what provides " + filter(unmet.get(0));
    }

    private static boolean isNative(BundleRequirement need) {
        return need.getNamespace().equals(NativeNamespace.NATIVE_NAMESPACE);
    }

    private static boolean isNeededToResolve(Map<String, String> directives) {
        return directives
                        .getOrDefault(REQUIREMENT_RESOLUTION_DIRECTIVE, RESOLUTION_MANDATORY)
                        .equals(RESOLUTION_MANDATORY)
                && directives
                        .getOrDefault(REQUIREMENT_EFFECTIVE_DIRECTIVE, EFFECTIVE_RESOLVE)
                        .equals(EFFECTIVE_RESOLVE);
    }

    private static String filter(BundleRequirement need) {
        return need.getDirectives().getOrDefault(REQUIREMENT_FILTER_DIRECTIVE, need.getNamespace());
    }

    private String system() {
        return context.getProperty(Constants.FRAMEWORK_OS_NAME) + " "
                + context.getProperty(Constants.FRAMEWORK_OS_VERSION) + " on "
                + context.getProperty(Constants.FRAMEWORK_PROCESSOR);
    }
}
