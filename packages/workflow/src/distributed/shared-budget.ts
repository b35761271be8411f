import { NO_USAGE, type Usage } from '../common/usage.ts';
import type { CallGate, UsageTracker } from '../runtime/usage-tracker.ts';
import type { SharedBudget } from './worker-context.ts';

/** Returns a gate that gets the scheduler's permit for each call of a job, and counts what other jobs have spent. */
export function createBudgetGate(budget: SharedBudget, runUsage: UsageTracker, jobUsage: UsageTracker): CallGate {
  return async (scope, call) => {
    const permit = budget.requestPermit(jobUsage.total);
    let usage: Usage | undefined;
    try {
      const { spentByOthers, uncountedCall } = await scope.race(permit.granted);
      const [run, job] = [runUsage.total, jobUsage.total];
      const totalTokens = spentByOthers.tokens + job.totalTokens - run.totalTokens;
      runUsage.add({ ...NO_USAGE, totalTokens, cost: spentByOthers.cost + (job.cost ?? 0) - (run.cost ?? 0) });
      if (uncountedCall) {
        // The limiter then rejects with `budget_unknown`, as it would had this job made that call.
        runUsage.limiter!.startCall();
        runUsage.limiter!.endCall(uncountedCall, undefined);
      }
      const result = await call();
      usage = result.usage;
      return result;
    } finally {
      permit.release(jobUsage.total, usage);
    }
  };
}
