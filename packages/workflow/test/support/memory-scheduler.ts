// A scheduler for the distributed driver that needs no server. Every message between it and its worker goes through JSON.
import type { RunOptions } from '@spanloom/workflow';
import { deserializeError, loadCodec, runJob, runOrchestration } from '@spanloom/workflow/scheduler';

const codec = await loadCodec();
const throughJson = (value: unknown) => (value === undefined ? undefined : JSON.parse(JSON.stringify(value)));
const mergeState = (older: any[], newer: any[] = []) => [...new Map([...older, ...newer])];
const getKeys = (values?: any[]) => values?.map(([key]) => key);

interface SchedulerOptions extends Pick<RunOptions, 'telemetry' | 'store' | 'sessionId'> {
  readonly maxPayload?: number;
  /** Called before each checkpoint. If it throws, the worker has lost the activity, which then runs again. */
  readonly beforeCheckpoint?: () => void;
}

export class MemoryScheduler {
  /** The kind of each activity attempt so far, and the delay of each retry. */
  readonly log: (string | number)[] = [];
  readonly #saved: any = { records: {}, spans: {} };
  readonly #rebases: any[] = [];
  readonly #lateResults: Promise<string | undefined>[] = [];
  readonly #options: SchedulerOptions;
  readonly #run: any;
  readonly #worker: any;
  #finished: any[] = [];

  constructor(runnable: any, options: SchedulerOptions = {}) {
    const { telemetry, store, sessionId, maxPayload = 1e9 } = (this.#options = options);
    this.#run = { runId: 'run', workflow: runnable.id, sessionId, maxPayload };
    this.#worker = {
      runnables: new Map([[runnable.id, runnable['~runnable']]]),
      telemetry,
      sessionStore: store,
      createContext() {},
      retainUpdates: async (rebase) => ({ worker: 'worker', token: String(this.#rebases.push(rebase) - 1) }),
    };
  }

  run(value: unknown) {
    return this.#runSegment({ input: codec.encode({ value }) });
  }

  resume(answers?: object) {
    return this.#runSegment({ answers: codec.encode(answers) });
  }

  async #runSegment(opening: object | undefined): Promise<any> {
    const saved = this.#saved;
    for (let lone; ; opening = undefined) {
      const input = { run: this.#run, saved, opening, lone, finished: this.#finished, busy: { paths: [], bytes: 0 } };
      const result = await this.#runActivity('orchestration', runOrchestration, input);
      if (!result.isRefused) {
        this.#applyPatch(result.changes);
        Object.assign(saved, {
          row: result.row,
          spans: result.spans,
          refusal: result.stop ? undefined : result.refusal,
        });
        this.#finished = await Promise.all((result.batches ?? []).map((batch) => this.#runBatch(batch)));
      }
      const error = result.stop && (result.stop.error ?? result.refusal);
      if (error) throw deserializeError(codec, error);
      if (result.stop) return codec.decode(result.stop.result);
      lone = result.lone;
    }
  }

  async #runBatch({ setting, lanes, jobs }: any) {
    const runOne = (job, index, overrides?) =>
      this.#runActivity('job', runJob, {
        run: this.#run,
        setting,
        lane: lanes[job.lane],
        job,
        isFirst: index === 0,
        ...overrides,
      });
    const batch = {
      paths: lanes.map(({ path }) => path),
      outcomes: [] as any[],
      values: [] as any[],
      touched: [] as any[],
    };
    for (let [index, result] of (await Promise.all(jobs.map((job, index) => runOne(job, index)))).entries() as any) {
      const overlap = batch.values.filter(([key]) => getKeys(result.updated)?.includes(key));
      if (overlap.length > 0 && result.holder) {
        result.updated = mergeState(result.updated, this.#rebases[result.holder.token](overlap).updated);
      } else if (overlap.length > 0) {
        const settled = mergeState(setting.settled, batch.values);
        result = await runOne(jobs[index], index, { setting: { ...setting, settled }, redo: result.changes ?? {} });
      }
      const { lane, name } = jobs[index];
      batch.outcomes.push({ ...result, lane, name, set: getKeys(result.set), updated: getKeys(result.updated) });
      batch.values = mergeState(mergeState(batch.values, result.set), result.updated);
      batch.touched = mergeState(batch.touched, result.touched);
      if (result.outcome !== 'completed') this.#applyPatch(result.changes);
      this.#saved.refusal ??= result.refusal;
    }
    return { ...batch, touched: batch.touched.filter(([key]) => !getKeys(batch.values)!.includes(key)) };
  }

  async #runActivity(kind: string, activity: any, input: object): Promise<any> {
    const { signal } = new AbortController();
    for (let checkpoint; ;) {
      let loss: unknown;
      this.log.push(kind);
      const lease = {
        checkpoint,
        isLastOffer: true,
        cancelled: signal,
        revoked: signal,
        saveCheckpoint: async (next) => {
          if (loss) throw loss;
          await Promise.try(() => this.#options.beforeCheckpoint?.()).catch((error) => Promise.reject((loss = error)));
          checkpoint = throughJson(next);
        },
        ensureLease: async () => (loss ? Promise.reject(loss) : undefined),
        runs: { findRun: async () => undefined, readRun: async () => undefined, waitIfEnding: async () => false },
        lateResults: {
          publish: async (result) => String(this.#lateResults.push(result) - 1),
          subscribe: async (id) => ({ result: this.#lateResults[id] }),
        },
      };
      const result = await activity(this.#worker, throughJson(input), lease).catch((error) =>
        error === loss ? undefined : Promise.reject(error),
      );
      if (result && !result.again) return throughJson(result);
      if (result) this.log.push(result.again.delay);
      checkpoint = throughJson(result?.again.checkpoint) ?? checkpoint;
    }
  }

  #applyPatch(patch: object = {}) {
    for (const [key, text] of Object.entries(patch)) {
      if (text === null) delete this.#saved.records[key];
      else this.#saved.records[key] = text;
    }
  }
}
