import { tighter, type TelemetrySink } from '@spanloom/sink';
import { getDefaultSink } from '@spanloom/sink/util';
import type { RunSettings } from '../common/options.ts';
import { getEnclosingContext } from './ambient-context.ts';

/** A run that names no sink takes the enclosing run's sink and content limit, or else the process's default sink. */
export function resolveTelemetry<Settings extends RunSettings>(
  settings: Settings,
  runnableSink: TelemetrySink | undefined,
): Settings {
  if (settings.telemetry) return settings;
  if (runnableSink) return { ...settings, telemetry: runnableSink };
  const enclosing = getEnclosingContext()?.run;
  const telemetry = enclosing?.sink ?? getDefaultSink();
  return telemetry ? { ...settings, telemetry, content: tighter(enclosing?.content, settings.content) } : settings;
}
