import { join, relative } from 'node:path';
import type { PendingRequest, RunResult } from '@spanloom/workflow';
import { z } from 'zod';
import { refundInput } from '../desk/writer.ts';
import type { Application } from './application.ts';
import { sanitizeText, print, quoteForShell } from './terminal.ts';

const refundRequest = z.object({ input: refundInput });

/** Runs are identified by a prefix of their id, as git commits are. */
export const shortenRunId = (runId: string): string => runId.slice(0, 8);

export function describeRefunds(requests: readonly PendingRequest[]): string {
  const refunds = requests.map(({ payload }) => refundRequest.parse(payload).input);
  return refunds.map(({ orderId, amount }) => `€${amount.toFixed(2)} for order ${sanitizeText(orderId)}`).join(' and ');
}

export function reportResult(result: RunResult<string>, app: Application): void {
  if (result.status === 'completed') print(`  Reply: ${sanitizeText(result.output)}`);
  else if (result.status === 'no-output') print(`  No reply. ${result.why}`);
  else {
    print(`  Paused: a refund of ${describeRefunds(result.requests)} waits for approval.`);
    print(`  To pay it: ${formatCommand('approve', result.runId, app)}`);
  }
  reportTrace(result.traceId, app);
}

export function reportFailure(error: unknown, traceId: string | undefined, app: Application): void {
  print(`  Failed: ${sanitizeText(error instanceof Error ? error.message : String(error))}`);
  reportTrace(traceId, app);
}

function reportTrace(traceId: string | undefined, { studioUrl }: Application): void {
  if (studioUrl && traceId) print(`  Trace: ${studioUrl}/runs/${traceId}`);
}

export function formatCommand(name: 'approve' | 'replay', runId: string, { args, studioUrl }: Application): string {
  const script = relative('.', join(import.meta.dirname, '../../../../scripts/run'));
  const command = [
    script.startsWith('.') ? script : `./${script}`,
    'demo',
    name,
    shortenRunId(runId),
    ...args.forwardedOptions,
  ]
    .map(quoteForShell)
    .join(' ');
  return studioUrl ? `OTEL_EXPORTER_OTLP_ENDPOINT=${studioUrl} ${command}` : command;
}
