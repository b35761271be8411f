import { createTelemetry, otlp } from '@spanloom/node';
import { onTestFinished } from 'vitest';
import { createTempPath, runCommand, startTestStudio } from '../../../../packages/studio/test/support.ts';

/** Starts Studio, and real telemetry that exports to it. The queries flush that telemetry first. */
export async function startTracedStudio(destination: Parameters<typeof otlp>[0] = {}) {
  const db = createTempPath('studio.db');
  const studio = await startTestStudio({ db });
  const telemetry = createTelemetry({ to: [otlp({ url: studio.url, ...destination })], flushOnExit: false });
  onTestFinished(() => telemetry.shutdown().then(() => {}));
  async function query(...args: string[]) {
    await telemetry.flush();
    return JSON.parse(runCommand(...args, '--json', '--db', db).stdout);
  }
  /** Returns the reasons of a run's steps at any depth, by step id. */
  async function getReasons(runId: string): Promise<Record<string, string>> {
    const collect = ({ id, reason, steps }: any) => [...(reason ? [[id, reason]] : []), ...steps.flatMap(collect)];
    return Object.fromEntries(collect(await query('show', runId)));
  }
  return { ...studio, db, telemetry, query, getReasons };
}
