import { SpanloomError, type SpanRef } from '@spanloom/sink';
import type { RunSettings } from '../common/options.ts';
import type { PendingRequest } from '../common/result.ts';
import type { Usage } from '../common/usage.ts';
import type { Codec } from '../journal/codec.ts';
import type { ItemsPin } from '../runtime/persistence.ts';
import type { Row } from './backend.ts';
import type { RunInfo } from './run-info.ts';

/** The version of a row's summary and of all its records. A change to either needs a new version and a migration. */
export const FORMAT = 2;

/** The part of a run that is stored in its row, and so can be read without its journal. */
export interface RunSummary extends Pick<
  RunSettings,
  'content' | 'userId' | 'sharedSession' | 'attributes' | 'budget'
> {
  readonly format: number;
  /** The run's first span, which each resume continues. */
  readonly span: SpanRef | undefined;
  /** It was started through `session()`. */
  readonly inSession: boolean;
  readonly isRecorded?: boolean | undefined;
  readonly recoveries: number;
  readonly usage: Usage;
  /** How many consecutive recoveries started from the same records, and the hash of those. */
  readonly stall?: { readonly count: number; readonly recordsHash: string } | undefined;
  /** Absent if there are too many to rewrite at each answer. They are then read from the journal. */
  readonly requests: readonly PendingRequest[] | undefined;
  readonly outputs?: readonly unknown[] | undefined;
  readonly error?: RunInfo['error'];
}

/** Identifies one turn of a session. */
export interface TurnId {
  readonly runId: string;
  /** The journal path of the turn in that run, as JSON. */
  readonly place: string;
  /** It has been committed after reaching its end. */
  readonly isFinished?: boolean;
}

/** It names the last turn, which still holds the session unless the row's status is `idle`. */
export interface SessionSummary extends TurnId {
  readonly format: number;
  /** The session's owner. It is absent if any user may take a turn. */
  readonly userId?: string | undefined;
  /** The key of the archive's newest chunk. */
  readonly archiveHead?: string | undefined;
  /** The items to which the last recorded turn refers, until the session replaces one of them. */
  readonly pin?: ItemsPin | undefined;
}

export function readSummary<T extends { readonly format: number } = RunSummary>(codec: Codec, row: Row): T {
  const summary = codec.decode(row.summary) as T;
  if (summary.format <= FORMAT) return summary;
  const message = `This ${row.kind} was saved in format ${summary.format}, and this release reads up to ${FORMAT}. Upgrade @spanloom/workflow.`;
  throw new SpanloomError('unsupported_format', message);
}

/** Returns the row of a new run, without the fields that each write sets. */
export function createRunRow(id: string, owner: string, sessionId: string | undefined): Row {
  const now = Date.now();
  return {
    kind: 'run',
    id,
    owner,
    sessionId,
    status: 'running',
    revision: '',
    createdAt: now,
    updatedAt: now,
    wakeAt: undefined,
    summary: '',
  };
}
