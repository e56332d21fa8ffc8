package io.sluice.contract.support;

import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips the tests tagged {@code linux} on any other system. */
public final class LinuxCondition implements ExecutionCondition {

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return context.getTags().contains("linux") && !OS.LINUX.isCurrentOs()
                ? ConditionEvaluationResult.disabled(
                        "it tests a feature of Linux, and this is " + System.getProperty("os.name"))
                : ConditionEvaluationResult.enabled("this system has what it tests");
    }
}
