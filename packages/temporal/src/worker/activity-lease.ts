import { onAbort } from '@spanloom/sink/util';
import type { RetryRequest, ActivityLease } from '@spanloom/workflow/scheduler';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { ActivityCancelledError, ActivityPausedError, ActivityResetError } from '@temporalio/client';
import { HEARTBEATS_PER_LEASE, RETRY_FAILURE, type CheckpointDetails } from '../contract.ts';
import { CheckpointLog, type Checkpoint } from './checkpoint-log.ts';
import { createLateResultRelay } from './late-result-relay.ts';
import { createRunDirectory } from './run-directory.ts';
import type { RunPayloads } from './run-payloads.ts';

/** A cancellation arrives with the response to a heartbeat, so this bounds its latency. */
export const MAX_HEARTBEAT_INTERVAL_MS = 1000;

/** An activity that a worker's version cannot run is offered this many times, which takes up to 25 s, before the run fails. */
const MAX_OFFERS = 9;

interface PayloadSettings {
  readonly payloads: RunPayloads;
  readonly maxCheckpointBytes: number;
  readonly maxResultBytes: number;
}

/** Runs an activity with a heartbeat, whose details are the activity's last checkpoint. */
export async function runWithLease<T extends Checkpoint, Result extends object>(
  { payloads, maxCheckpointBytes, maxResultBytes }: PayloadSettings,
  work: (lease: ActivityLease<T>) => Promise<Result | RetryRequest<T>>,
): Promise<Result> {
  const context = Context.current();
  const { info, client } = context;
  const log = new CheckpointLog<T>(payloads, maxCheckpointBytes);
  const ended = new AbortController();
  const cancelled = new AbortController();
  const revoked = new AbortController();
  onAbort(context.cancellationSignal, () =>
    (context.cancellationDetails?.cancelRequested ? cancelled : revoked).abort(),
  );

  let latestDetails = (info.heartbeatDetails ?? undefined) as CheckpointDetails<T> | undefined;
  const leaseMs = info.heartbeatTimeoutMs!;
  let lastHeartbeatTime = info.currentAttemptScheduledTimestampMs;
  let hasStalled = false;
  const checkForStall = (): boolean => (hasStalled ||= Date.now() - lastHeartbeatTime > leaseMs / 2);
  function sendHeartbeat(): void {
    checkForStall();
    lastHeartbeatTime = Date.now();
    context.heartbeat(latestDetails);
  }
  const heartbeatTimer = setInterval(
    sendHeartbeat,
    Math.min(leaseMs / HEARTBEATS_PER_LEASE, MAX_HEARTBEAT_INTERVAL_MS),
  );

  /** The SDK's heartbeat is throttled and cannot be awaited. It gets the details too, so that it never sends older ones. */
  async function confirmHeartbeat(): Promise<void> {
    sendHeartbeat();
    try {
      await client.activity.heartbeat(info.taskToken, latestDetails);
    } catch (error) {
      if (error instanceof ActivityCancelledError) cancelled.abort();
      else if (error instanceof ActivityPausedError || error instanceof ActivityResetError) revoked.abort();
      else throw error;
    }
    hasStalled = false;
  }

  async function saveCheckpoint(checkpoint: T): Promise<void> {
    latestDetails = await log.encode(checkpoint);
    await confirmHeartbeat();
  }

  const ensureLease = (): Promise<void> => (checkForStall() ? confirmHeartbeat() : Promise.resolve());

  try {
    // A frozen process still receives tasks, which may have been given to another worker before it starts them.
    await ensureLease();
    const result = await work({
      checkpoint: latestDetails && (await log.decode(latestDetails)),
      isLastOffer: info.attempt >= MAX_OFFERS,
      cancelled: cancelled.signal,
      revoked: revoked.signal,
      saveCheckpoint,
      ensureLease,
      runs: createRunDirectory(client, payloads),
      lateResults: createLateResultRelay(client, payloads, leaseMs, ended.signal),
    });
    if (!('again' in result)) return await payloads.shrink(result, maxResultBytes);
    const { checkpoint, delay, reason } = result.again;
    await saveCheckpoint(checkpoint);
    // The details are for a run that has just cancelled the activity, which Temporal then does not retry.
    throw ApplicationFailure.create({
      type: RETRY_FAILURE,
      message: reason,
      nextRetryDelay: Math.max(1, Math.round(delay)),
      category: 'BENIGN',
      details: cancelled.signal.aborted ? [latestDetails] : undefined,
    });
  } finally {
    clearInterval(heartbeatTimer);
    ended.abort();
  }
}
