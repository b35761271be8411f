import { join } from 'node:path';
import type { Studio } from '@spanloom/studio';
import type { Arguments } from './arguments.ts';
import { printStatus, waitForStopSignal } from './terminal.ts';
import { UsageError } from './usage-error.ts';

export async function openStudio({ studioPort: port, data }: Arguments): Promise<Studio> {
  const { startStudio } = await import('@spanloom/studio');
  const db = join(data, 'studio.db');
  try {
    return await startStudio({ port, db });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    if (port !== undefined) throw new UsageError((error as Error).message);
    return await startStudio({ port: 0, db });
  }
}

export async function serveUntilStopped({ url }: Studio, { content }: Arguments): Promise<void> {
  const stopped = waitForStopSignal();
  if (content === undefined)
    printStatus('\nTickets and replies are hidden in telemetry. Add --content full to see them.');
  printStatus(`Studio is at ${url}. Press Ctrl+C to stop it.`);
  await stopped;
}
