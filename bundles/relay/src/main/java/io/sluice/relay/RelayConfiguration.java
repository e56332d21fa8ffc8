package io.sluice.relay;

import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Describes the configuration to Metatype. */
@ObjectClassDefinition(name = "Sluice relay", description = "Connects each client of one listener to a target.")
@interface RelayConfiguration {
    @AttributeDefinition(name = "Listen", description = "Where clients connect: " + Entrance.ALLOWED + ".")
    String listen();

    @AttributeDefinition(name = "Target", description = "What each client is connected to: " + Target.ALLOWED + ".")
    String target();

    @AttributeDefinition(
            name = "Arguments",
            description = "The arguments of an exec: target. No shell reads them.",
            required = false)
    String[] args() default {};

    @AttributeDefinition(
            name = "Grace period",
            description = "For how many milliseconds an exec: target may run on after its connection has ended.",
            min = "" + ExecEndpoint.MIN_GRACE_MILLIS,
            required = false)
    int graceMillis() default ExecEndpoint.DEFAULT_GRACE_MILLIS;

    @AttributeDefinition(
            name = "Quiet time",
            description =
                    "For how many milliseconds a serial: target must be quiet after its answer to a client that has"
                            + " ended, before a waiting client gets the port.",
            min = "" + SerialEndpoint.MIN_QUIET_MILLIS,
            max = "" + SerialEndpoint.MAX_QUIET_MILLIS,
            required = false)
    int quietMillis() default SerialEndpoint.DEFAULT_QUIET_MILLIS;

    @AttributeDefinition(
            name = "Most clients",
            description = "How many clients are served at once. Unset, it is " + Limits.DEFAULT_MAX_PROGRAMS
                    + " for an exec: target, and there is no limit for any other.",
            min = "1",
            required = false)
    int maxClients();

    @AttributeDefinition(
            name = "Idle timeout",
            description = "After how many milliseconds without a byte in either direction a connection is reset: from "
                    + Limits.MIN_IDLE_MILLIS + ", or 0 for never.",
            min = "0",
            required = false)
    int idleMillis() default 0;
}
