import type { Budget, Usage } from '@spanloom/workflow';
import type { Spending } from '@spanloom/workflow/scheduler';
import { defineQuery, defineSignal, setHandler, workflowInfo } from '@temporalio/workflow';
import { MessageNames, type BudgetReport, type BudgetStatus, type RunState } from '../contract.ts';

/**
 * An execution may have 10,000 signals and 51,200 events, and cannot continue as new while jobs run. Past either of
 * these, the jobs check the budget without permits.
 */
const MAX_REPORTS = 8000;
const MAX_HISTORY_LENGTH = 30_000;

export const NO_SPENDING: Spending = { tokens: 0, cost: 0 };

interface Account {
  readonly budget: Budget;
  latest: Pick<BudgetReport, 'attempt' | 'sequence' | 'openCalls'>;
  spent: Spending;
  grantedCalls: number[];
}

export function toSpending(usage: Usage | undefined): Spending {
  return { tokens: usage?.totalTokens ?? 0, cost: usage?.cost ?? 0 };
}

export function addSpending(a: Spending, b: Spending): Spending {
  return { tokens: a.tokens + b.tokens, cost: a.cost + b.cost };
}

/** Grants the model calls of concurrent jobs by the rule of one process: each call in flight counts as the largest so far. */
export class BudgetLedger {
  readonly #state: RunState;
  /** One for each running job. */
  readonly #accounts = new Map<number, Account>();
  #accountCount = 0;
  #reportCount = 0;
  #largestCall: Spending | undefined;
  #uncountedCall: Usage | undefined;

  constructor(state: RunState) {
    this.#state = state;
    setHandler(defineSignal<[BudgetReport]>(MessageNames.reportBudget), (report) => this.#applyReport(report));
    setHandler(defineQuery<BudgetStatus, [number]>(MessageNames.inspectBudget), (id) => this.#getStatus(id));
  }

  openAccount(budget: Budget): number {
    const latest = { attempt: 0, sequence: 0, openCalls: [] };
    this.#accounts.set(this.#accountCount, { budget, latest, spent: NO_SPENDING, grantedCalls: [] });
    return this.#accountCount++;
  }

  /** `usage` is the job's final total. */
  closeAccount(id: number, usage: Usage | undefined): void {
    this.#accounts.delete(id);
    this.#state.spent = addSpending(this.#state.spent!, toSpending(usage));
    this.#grantCalls();
  }

  /** Returns the run's total, without the account `exceptId`. */
  getSpent(exceptId?: number): Spending {
    let total = this.#state.spent!;
    for (const [id, { spent }] of this.#accounts) if (id !== exceptId) total = addSpending(total, spent);
    return total;
  }

  /** For a resume, which may have another budget or other prices. */
  reset(): void {
    this.#uncountedCall = undefined;
  }

  #getStatus(id: number): BudgetStatus {
    const { latest, grantedCalls = [] } = this.#accounts.get(id) ?? {};
    return {
      attempt: latest?.attempt,
      grantedCalls,
      spentByOthers: this.getSpent(id),
      uncountedCall: this.#uncountedCall,
      isClosed: this.#reportCount > MAX_REPORTS || workflowInfo().historyLength > MAX_HISTORY_LENGTH,
    };
  }

  #applyReport(report: BudgetReport): void {
    const { attempt, sequence, openCalls, total, endedCall } = report;
    const account = this.#accounts.get(report.account);
    this.#reportCount++;
    if (endedCall) this.#observeCall(endedCall, account?.budget);
    // Signals that were sent concurrently may arrive in any order.
    if (account && (attempt - account.latest.attempt || sequence - account.latest.sequence) > 0) {
      const isSameAttempt = attempt === account.latest.attempt;
      account.grantedCalls = account.grantedCalls.filter((call) => isSameAttempt && openCalls.includes(call));
      account.latest = report;
      if (total) account.spent = toSpending(total);
    }
    this.#grantCalls();
  }

  #observeCall(call: Usage, budget: Budget | undefined): void {
    const { tokens, cost } = this.#largestCall ?? NO_SPENDING;
    this.#largestCall = { tokens: Math.max(tokens, call.totalTokens), cost: Math.max(cost, call.cost ?? 0) };
    const isUncounted = call.partial || (call.costPartial && budget?.cost !== undefined);
    if (isUncounted && budget?.onUnknown !== 'warn') this.#uncountedCall = call;
  }

  /** When the budget is spent, every call is granted, and its job then rejects it with the usual error. */
  #grantCalls(): void {
    const accounts = [...this.#accounts.values()];
    const spent = this.getSpent();
    const call = this.#largestCall;
    let inFlightCount = accounts.reduce((count, { grantedCalls }) => count + grantedCalls.length, 0);
    for (const { budget, latest, grantedCalls } of accounts) {
      const isReached = (callCount: number, { tokens, cost }: Spending): boolean =>
        spent.tokens + callCount * tokens >= (budget.tokens ?? Infinity) ||
        spent.cost + callCount * cost >= (budget.cost ?? Infinity);
      for (const callId of latest.openCalls.filter((id) => !grantedCalls.includes(id))) {
        const hasRoom = inFlightCount === 0 || (call !== undefined && !isReached(inFlightCount, call));
        if (!hasRoom && !isReached(0, NO_SPENDING) && !this.#uncountedCall) return;
        grantedCalls.push(callId);
        inFlightCount++;
      }
    }
  }
}
