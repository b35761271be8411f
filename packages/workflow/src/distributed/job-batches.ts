import { toIdPath } from '../common/path.ts';
import type { Codec } from '../journal/codec.ts';
import { GRACE_PERIOD_MS } from '../runtime/cancellation-scope.ts';
import type { Execution } from '../runtime/execution.ts';
import { getJobKey } from './activity.ts';
import { encodeState, omitIfEmpty } from './job-state.ts';
import type { EncodedRecords, Job, JobBatch, JobGroup, JobPolicy, JobSettings } from './protocol.ts';

export function getJobPolicy(execution: Execution): JobPolicy {
  const { timeout, limit, retry } = execution.definition;
  const attempts = retry?.attempts ?? 1;
  return {
    place: toIdPath(execution),
    // The operations that a handler leaves running get a second timeout. The wait for a limiter has no bound.
    timeout: timeout === undefined || limit ? undefined : 2 * timeout + GRACE_PERIOD_MS,
    attempts: attempts === Infinity ? 0 : attempts,
  };
}

/** Returns one batch for each graph that has pending executions. */
export function createBatches(
  codec: Codec,
  pending: readonly Execution[],
  records: ReadonlyMap<string, string>,
  settings: JobSettings,
): JobBatch[] {
  const recordsByJob = groupRecordsByJob(records, new Set(pending.map(getJobKey)));
  const sorted = pending.toSorted((a, b) => a.task.id - b.task.id || a.position - b.position);

  return Array.from(
    Map.groupBy(sorted, ({ graphRun }) => graphRun),
    ([graphRun, executions]) => {
      const groups: JobGroup[] = [];
      const groupIndexes = new Map<unknown, number>();
      const jobs = executions.map((execution): Job => {
        const { id, parent, parentSpan, group, message, task, journal } = execution;
        const addGroup = (): number =>
          groups.push({ ...getJobPolicy(execution), path: journal.parent!.path, parent: parentSpan, items: group }) - 1;
        return {
          lane: groupIndexes.getOrInsertComputed(parent ?? id, addGroup),
          name: journal.name,
          task: task.id,
          message: codec.encode({ message }, `the message for "${id}"`),
          links: parent ? undefined : task.links,
          records: recordsByJob.get(getJobKey(execution)),
        };
      });
      const setting = {
        ...settings,
        path: graphRun.journal.path,
        step: graphRun.scheduler.step,
        epoch: graphRun.epoch,
        keyChanges: omitIfEmpty([...(graphRun.keyChanges ?? [])]),
        state: encodeState(codec, graphRun.state),
        settled: encodeState(codec, graphRun.stepWrites?.settled ?? []),
        usage: executions[0]!.context.usage.total,
      };
      return { setting, lanes: groups, jobs };
    },
  );
}

function groupRecordsByJob(
  records: ReadonlyMap<string, string>,
  jobKeys: ReadonlySet<string>,
): Map<string, EncodedRecords> {
  const recordsByJob = new Map<string, EncodedRecords>();
  for (const [key, text] of records) {
    const path = JSON.parse(key) as string[];
    for (let depth = 1; depth < path.length; depth++) {
      const jobKey = JSON.stringify(path.slice(0, depth));
      if (jobKeys.has(jobKey)) recordsByJob.getOrInsert(jobKey, {})[key] = text;
    }
  }
  return recordsByJob;
}
