import type { Outcome } from '@spanloom/semconv';
import type { RoutingFacts } from '@spanloom/sink/routing';

// `SpanRecord`, `LogRecord`, `Span` and `RunSummary` are stored as JSON, so renaming a field changes the stored format.

export type Value = string | number | boolean | null | Value[] | Attributes;
export interface Attributes {
  [key: string]: Value;
}

/** A span as received. Times are milliseconds since the Unix epoch. */
export interface SpanRecord {
  traceId: string;
  id: string;
  parent: string | undefined;
  name: string;
  kind: string;
  start: number;
  end: number;
  failed: boolean;
  statusMessage: string | undefined;
  attributes: Attributes;
  events: { name: string; time: number; attributes: Attributes }[];
  links: SpanLink[];
  /** It stands in for a span that has not ended. `end` is the time at which the span was last known to be open. */
  isOpen?: true;
}

export interface SpanLink {
  traceId: string;
  id: string;
}

export interface LogRecord {
  traceId: string;
  spanId: string;
  time: number;
  level: string;
  name: string | undefined;
  body: Value;
  attributes: Attributes;
}

export interface Batch {
  sources: { resource: Attributes; spans: SpanRecord[] }[];
  logs: LogRecord[];
}

export interface SpanDetail extends SpanRecord {
  resource: Attributes;
  /** An event has a level if it was also exported as a log record. */
  events: (SpanRecord['events'][number] & { level?: string })[];
  logs: LogRecord[];
}

/** The type of operation that a span represents, independent of the framework that emitted it. */
export type Role =
  | 'build'
  | 'session'
  | 'workflow'
  | 'executor'
  | 'send'
  | 'edge'
  | 'agent'
  | 'strategy'
  | 'subgraph'
  | 'node'
  | 'model'
  | 'tool'
  | 'other';

/** How an edge group routed one message. */
export interface Routing extends Omit<RoutingFacts, 'addressedTo' | 'hasThrown'> {
  group?: string;
  type?: string;
  status?: string;
  source?: string;
  target?: string;
  deliveredTo?: string[];
  skipped?: string[];
}

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  /** US dollars. */
  cost?: number;
}

export interface UsageTotal extends Usage {
  /** A call has no usage, or the trace lacks part of the run, so the token counts are lower bounds. */
  tokensPartial?: boolean;
  /** The same for `cost`, which also lacks the calls that have no price. */
  costPartial?: boolean;
}

/** The normalized subset of a span that the run list, the graph and the timeline use. */
export interface Span extends UsageTotal {
  id: string;
  /** Set only in a run that has several traces. */
  traceId?: string;
  parent?: string;
  name: string;
  role: Role;
  /** The name of the span's workflow, step, agent, tool or model. */
  subject: string;
  start: number;
  end: number;
  /** The error type, if the span failed. */
  error?: string;
  /** The start of the error's message, if that was exported. */
  errorMessage?: string;
  /** On a failed run: the ids from the workflow to the step whose error failed it. */
  errorPath?: string[];
  /** `spanloom.outcome`. For a span that has not ended it is `running`, or `interrupted` if it never will. */
  outcome?: string;
  /** The ids of the linked spans in the same trace. */
  links?: string[];
  runId?: string;
  session?: string;
  service?: string;
  workflow?: string;
  signature?: string;
  definitionHash?: string;
  /** The `service.instance.id` of the process that emitted a span with a `workflow`. */
  instance?: string;
  /** The span resumes or cancels a run that was started earlier. */
  resumed?: true;
  executorType?: string;
  sentNothing?: true;
  /** The step's message was `undefined`. */
  hasNoInput?: true;
  /** The span has an input, an output or a message that is not hidden. */
  hasContent?: true;
  itemIndex?: number;
  itemCount?: number;
  /** On a `forEach` item with its own trace: an id that is the same on every resume, and the span of the `forEach`. */
  itemId?: string;
  batch?: SpanLink;
  /** The span's kind is SERVER. */
  served?: true;
  routing?: Routing;
  /** The reason why a run produced no output. */
  why?: string;
  retries?: number;
  /** An excerpt of a run's input, if its content was exported. */
  preview?: string;
}

/** `running`: the span is open, or its process was killed. `interrupted`: it never ended, and the run continued without it. */
export type SpanState = Outcome | 'running' | 'interrupted';

/** `unfinished`: the run's span has not ended, because the run is in progress or its process was killed. */
export type RunOutcome = Outcome | 'unfinished';

export const RUN_OUTCOMES: readonly RunOutcome[] = [
  'completed',
  'failed',
  'paused',
  'no_output',
  'cancelled',
  'unfinished',
];

export interface Interval {
  start: number;
  end: number;
}

export interface Score {
  name: string;
  value: boolean | number | string;
  comment?: string;
  /** The id of the scored span. */
  spanId: string;
  time: number;
}

/** The innermost span that an unfinished run is in. */
export interface CurrentStep {
  spanId: string;
  name: string;
  start: number;
}

export interface RunSummary extends UsageTotal {
  id: string;
  traceId: string;
  name: string;
  role: Role;
  outcome: RunOutcome;
  start: number;
  /** The latest time at which the run is known to have been active. */
  end: number;
  /** Running time in ms. It excludes `waited`, the time from each pause, failure or kill to the next resume. */
  duration: number;
  waited: number;
  spans: number;
  preview?: string;
  error?: string;
  runId?: string;
  session?: string;
  service?: string;
  currentStep?: CurrentStep;
  /** The latest score of each name. */
  scores?: Record<string, Score['value']>;
  /** For a `forEach` item with its own trace: its index, and the span of the `forEach`. */
  itemIndex?: number;
  batch?: SpanLink;
}

/** Where a search term occurs in a run. The matched text is `text`, between `before` and `after`. */
export interface SearchMatch {
  spanId?: string;
  /** The span's name and the field, such as `triage · executor.input`. */
  location: string;
  before: string;
  text: string;
  after: string;
}

export interface ListedRun extends RunSummary {
  /** One for each search term. */
  matches?: SearchMatch[];
}

export interface RunList {
  runs: ListedRun[];
  more: boolean;
  /** The number of matching runs that started after the filter's `until`. */
  newerCount: number;
  /** The name of every workflow and agent that has a run. */
  names: string[];
  scoreNames: string[];
  retention: { days: number; megabytes: number };
}

/** The outcome of importing one file. */
export interface ImportResult {
  spanCount: number;
  logCount: number;
  /** The number of runs to which the file's spans and log records belong. `runs` has the newest of them. */
  runCount: number;
  runs: RunSummary[];
  /** What was left out, or cannot be shown. */
  warnings: string[];
}
