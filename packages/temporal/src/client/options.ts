import type { SpanRef } from '@spanloom/sink';
import { checkOptions, is, type OptionRules, type Rule } from '@spanloom/sink/util';
import type { Budget, Codecs, ResumeOptions, RunOptions } from '@spanloom/workflow';
import { OPTION_RULES } from '@spanloom/workflow/engine';
import { toPlainJson, type ClientRequest } from '@spanloom/workflow/scheduler';
import type { Client } from '@temporalio/client';

/** The options of `temporalClient`. */
export interface TemporalClientOptions {
  /** From `@temporalio/client`, with your address, namespace, credentials and data converter. You close its connection. */
  readonly client: Client;
  /** Default: `spanloom`. */
  readonly taskQueue?: string | undefined;
  /** How to serialize instances of your own classes. The workers need the same codecs. */
  readonly codecs?: Codecs | undefined;
  /** The maximum size of a payload in bytes, and so of an input or of answers. Other data is split. Default: 1,900,000, which leaves room under Temporal's 2 MB. */
  readonly maxPayload?: number | undefined;
}

interface SegmentOptions extends Pick<RunOptions, 'content' | 'userId' | 'attributes' | 'budget' | 'signal'> {
  /** The application's span. It is the parent of a new run, and a link of a resumed one. */
  readonly parent?: Pick<SpanRef, 'traceId' | 'spanId' | 'traceFlags'> | undefined;
}

/** The options of a client's `resume`. */
export interface TemporalResumeOptions extends SegmentOptions, Pick<ResumeOptions, 'answeredBy'> {}

/** The options of a client's `run` and `start`. */
export interface TemporalRunOptions extends SegmentOptions, Pick<RunOptions, 'runId' | 'sessionId' | 'sharedSession'> {
  /** Milliseconds without a heartbeat after which a worker counts as dead. Default: 10,000. */
  readonly lease?: number | undefined;
}

export const DEFAULT_LEASE_MS = 10_000;

/** Heartbeats are a third of a lease apart, and Temporal's timers are no finer than this. */
const MIN_LEASE_MS = 1000;

const WORKER_OPTION: Rule = {
  expected: 'no value: pass it to temporalWorker(), where the run executes',
  test: () => false,
};

export const CLIENT_RULES: OptionRules<TemporalClientOptions> = {
  client: is.required({ expected: 'a Client from @temporalio/client', test: (client) => 'workflow' in Object(client) }),
  taskQueue: is.nonEmptyString,
  codecs: is.object,
  maxPayload: is.integer(1),
};

const RUN_RULES = {
  ...OPTION_RULES.settings,
  runId: OPTION_RULES.settings.sessionId,
  lease: is.duration(MIN_LEASE_MS),
  parent: is.object,
  answeredBy: is.string,
  context: WORKER_OPTION,
  telemetry: WORKER_OPTION,
  store: WORKER_OPTION,
};

export function toClientRequest(id: string, options: TemporalRunOptions & TemporalResumeOptions): ClientRequest {
  checkOptions(id, options, RUN_RULES);
  const { content, userId, sharedSession, answeredBy, attributes, budget, parent } = options;
  return {
    content,
    userId,
    sharedSession,
    answeredBy,
    attributes: toPlainJson(attributes),
    budget: budget && toFiniteBudget(budget),
    parent: parent && { traceId: parent.traceId, spanId: parent.spanId, traceFlags: parent.traceFlags },
  };
}

/** JSON has no Infinity. */
function toFiniteBudget({ tokens, cost, onUnknown }: Budget): Budget {
  const toFinite = (limit: number | undefined): number | undefined => limit && Math.min(limit, Number.MAX_SAFE_INTEGER);
  return { tokens: toFinite(tokens), cost: toFinite(cost), onUnknown };
}
