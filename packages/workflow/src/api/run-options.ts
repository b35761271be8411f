import { is, type OptionRules } from '@spanloom/sink/util';
import { ID_RULE, RUN_SETTINGS_RULES, type RunContext, type RunSettings } from '../common/options.ts';
import type { Migrate } from '../graph/migration.ts';
import type { MaybePromise } from '../common/coroutine.ts';
import type { RunInfo } from '../persistence/run-info.ts';
import type { Store } from '../persistence/store.ts';

/** The options of `run` and `stream`. */
export interface RunOptions extends RunSettings {
  /** Makes the run durable: it can pause, and be resumed after a failure or a crash. */
  readonly store?: Store | undefined;
  /** Milliseconds after its owner's last write at which a stored run becomes an orphan. Default: 45,000. */
  readonly lease?: number | undefined;
  /** Stores a recording of the run, which `store.getRecording` returns and `replayRun` replays. It needs a `store`. */
  readonly record?: boolean | undefined;
  /** Default: a random UUID. */
  readonly runId?: string | undefined;
}

/** The options of `resume`. The session, user, attributes, budget and content policy carry over from the run. */
export interface ResumeOptions extends Omit<RunOptions, 'runId' | 'sessionId' | 'store' | 'sharedSession' | 'record'> {
  /** The store that holds the run. */
  readonly store: Store;
  /** Replaces the root's own `migrate` hook. */
  readonly migrate?: Migrate | undefined;
  /** Who gave the answers. Exported as `spanloom.request.answered_by`, whatever the content policy. */
  readonly answeredBy?: string | undefined;
}

/** The options of `sweep`. */
export interface SweepOptions extends ResumeOptions {
  /** The maximum number of runs that are resumed concurrently. Default: 8. */
  readonly concurrency?: number | undefined;
  /** Returns the `context` of each run, such as its tenant's client. It takes the place of `context`. */
  readonly getContext?: ((run: RunInfo) => MaybePromise<RunContext | undefined>) | undefined;
}

/** The additional options of `stream` and `resumeStream`. */
export interface StreamOptions {
  /** The run continues when the loop over its events is left. By default it is aborted. */
  readonly detach?: boolean | undefined;
}

// These also accept the options of related methods, so that one object can be passed to several of them.
export const RUN_RULES: OptionRules<RunOptions & StreamOptions> = {
  ...RUN_SETTINGS_RULES,
  store: is.withMethod('inspect', 'a store, such as memoryStore()'),
  lease: is.duration(),
  runId: ID_RULE,
  record: is.boolean,
  detach: is.boolean,
};

export const RESUME_RULES: OptionRules<ResumeOptions> = { ...RUN_RULES, migrate: is.function, answeredBy: is.string };

export const SWEEP_RULES: OptionRules<SweepOptions> = {
  ...RESUME_RULES,
  concurrency: is.integer(1),
  getContext: is.function,
};
