package io.sluice.contract.support;

import io.sluice.internal.BackendNames;
import io.sluice.itests.support.KernelRing;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips the run on io_uring where the kernel itself refuses a ring. Anywhere else, an inactive backend fails it. */
public final class IoUringCondition implements ExecutionCondition {

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        if (!BackendNames.canonical(System.getProperty("sluice.backend", "")).equals("io_uring")) {
            return ConditionEvaluationResult.enabled("another backend is tested");
        }
        return KernelRing.refusal()
                .map(ConditionEvaluationResult::disabled)
                .orElse(ConditionEvaluationResult.enabled("the kernel has io_uring"));
    }
}
