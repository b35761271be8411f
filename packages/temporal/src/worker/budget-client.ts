import type { Usage } from '@spanloom/workflow';
import type { Grant, SharedBudget } from '@spanloom/workflow/scheduler';
import type { WorkflowHandle } from '@temporalio/client';
import { MessageNames, type BudgetReport, type BudgetStatus } from '../contract.ts';
import { poll } from './poll.ts';

/** One attempt's side of the workflow's `BudgetLedger`. It reports by signal, and polls for its permits by query. */
export class BudgetClient implements SharedBudget {
  readonly #handle: WorkflowHandle;
  readonly #account: number;
  readonly #attempt: number;
  readonly #openCalls = new Set<number>();
  #callCount = 0;
  #sequence = 0;
  #total: Usage | undefined;
  #isLedgerClosed = false;

  constructor(handle: WorkflowHandle, account: number, attempt: number) {
    this.#handle = handle;
    this.#account = account;
    this.#attempt = attempt;
    // Releases the permits of an attempt whose worker died.
    if (attempt > 1) this.#report().catch(() => {});
  }

  requestPermit(jobTotal: Usage): ReturnType<SharedBudget['requestPermit']> {
    const callId = this.#callCount++;
    const released = new AbortController();
    let isReported = false;
    this.#total = jobTotal;
    this.#openCalls.add(callId);

    const granted = poll(async (): Promise<Grant | undefined> => {
      if (!isReported) await this.#report();
      isReported = true;
      const status = await this.#handle.query<BudgetStatus, [number]>(MessageNames.inspectBudget, this.#account);
      this.#isLedgerClosed = status.isClosed;
      return status.isClosed || (status.attempt === this.#attempt && status.grantedCalls.includes(callId))
        ? status
        : undefined;
    }, released.signal);

    return {
      granted,
      release: (total, endedCall) => {
        released.abort();
        this.#total = total;
        this.#openCalls.delete(callId);
        // If this is lost, the job's next report or its end releases the permit.
        this.#report(endedCall).catch(() => {});
      },
    };
  }

  async #report(endedCall?: Usage): Promise<void> {
    if (this.#isLedgerClosed) return;
    await this.#handle.signal<[BudgetReport]>(MessageNames.reportBudget, {
      account: this.#account,
      attempt: this.#attempt,
      sequence: this.#sequence++,
      openCalls: [...this.#openCalls],
      total: this.#total,
      endedCall,
    });
  }
}
