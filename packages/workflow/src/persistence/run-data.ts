import { tighter } from '@spanloom/sink';
import { toPlainJson } from '../common/attributes.ts';
import type { Answers, RunSettings } from '../common/options.ts';
import { NO_USAGE } from '../common/usage.ts';
import type { GraphNodeDefinition } from '../graph/graph.ts';
import type { Codec } from '../journal/codec.ts';
import { JournalNode } from '../journal/journal-node.ts';
import { WriteBuffer } from '../journal/write-buffer.ts';
import { Recorder } from '../recording/recorder.ts';
import { loadEntries } from '../recording/stored-entries.ts';
import type { RunRequest } from '../runtime/run-lifecycle.ts';
import type { Row } from './backend.ts';
import { migrateRun } from './migrate-run.ts';
import { readPinnedItems } from './pinned-items.ts';
import { RunWriter, type RunLease } from './run-writer.ts';
import { countRecovery } from './stalled-run.ts';
import { upgradeRecords } from './upgrade-records.ts';
import { FORMAT, readSummary, type RunSummary } from './summary.ts';

export function createRunSummary(
  settings: RunSettings & { readonly record?: boolean | undefined },
  inSession = false,
): RunSummary {
  const { content, userId, sharedSession, budget } = settings;
  const attributes = toPlainJson(settings.attributes);
  return {
    format: FORMAT,
    span: undefined,
    content,
    userId,
    sharedSession,
    attributes,
    budget,
    inSession,
    isRecorded: settings.record,
    recoveries: 0,
    usage: NO_USAGE,
    requests: [],
  };
}

/** Returns the persistence of a new run. */
export function createRunWriter(codec: Codec, lease: RunLease, settings: RunSettings, inSession = false): RunWriter {
  return new RunWriter(
    { journal: new JournalNode(new WriteBuffer(codec)), summary: createRunSummary(settings, inSession) },
    lease,
  );
}

/** Combines the settings that a run stored with those of a resume. */
export function mergeSettings(stored: RunSettings, given: RunSettings): RunSettings {
  return {
    content: tighter(stored.content, given.content),
    userId: stored.userId,
    sharedSession: stored.sharedSession,
    attributes: given.attributes ? { ...stored.attributes, ...toPlainJson(given.attributes) } : stored.attributes,
    budget: given.budget ?? stored.budget,
  };
}

export interface ResumeInput {
  readonly codec: Codec;
  readonly definition: GraphNodeDefinition;
  readonly row: Row;
  readonly records: ReadonlyMap<string, string>;
  readonly lease: RunLease;
  readonly settings: RunSettings & { readonly answeredBy?: string | undefined };
  readonly answers: Answers | undefined;
  readonly isRecovery: boolean;
}

/** Restores and migrates a stored run in memory, and returns the request that resumes it. Nothing is written yet. */
export async function createResumeRequest(input: ResumeInput): Promise<RunRequest> {
  const { codec, row, settings, answers, isRecovery } = input;
  const previous = readSummary(codec, row);
  const merged = mergeSettings(previous, settings);
  const recoveries = previous.recoveries + Number(isRecovery);
  const stall = isRecovery ? countRecovery(previous, input.records) : undefined;
  const summary = { ...previous, ...merged, format: FORMAT, recoveries, stall, requests: [], error: undefined };
  const journal = JournalNode.restore(new WriteBuffer(codec), input.records);
  upgradeRecords(journal, row.updatedAt);
  await migrateRun(input.definition, journal);
  return {
    runId: row.id,
    settings: { ...settings, ...merged, sessionId: row.sessionId },
    persistence: new RunWriter({ journal, summary }, input.lease),
    interceptor: summary.isRecorded ? await restoreRecorder(journal, summary, input) : undefined,
    session: summary.inSession ? { isExplicitSession: true } : undefined,
    resume: { answers, rootSpan: summary.span, isRecovery, answeredBy: settings.answeredBy },
  };
}

/** The earlier entries only shorten later ones, so the run continues even if its history can no longer be read. */
async function restoreRecorder(
  journal: JournalNode,
  summary: RunSummary,
  { codec, lease }: ResumeInput,
): Promise<Recorder> {
  const { entries } = await loadEntries(journal, (pin) => readPinnedItems(lease.sessions!, codec, pin));
  return new Recorder(journal, summary, entries);
}
