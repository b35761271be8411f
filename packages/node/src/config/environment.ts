import { getStringFromEnv } from '@opentelemetry/core';
import type { ContentPolicy, Signal } from '@spanloom/sink';
import { is, logWarning, type Rule } from '@spanloom/sink/util';

const CONTENT_ENABLED_VALUES = ['true', 'span_only', 'span_and_event'];

const reportedVariables = new Set<string>();

export function getEnvString(name: string): string | undefined {
  return getStringFromEnv(name)?.trim();
}

export function getEnvChoice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
  return ignoreIfInvalid(name, getEnvString(name)?.toLowerCase() as Choice | undefined, is.oneOf(...choices));
}

export function getEnvNumber(name: string, min: number = 1, max: number = 2 ** 31 - 1): number | undefined {
  const text = getEnvString(name);
  return text === undefined ? undefined : ignoreIfInvalid(name, Number(text), is.number(min, max));
}

/** As the OpenTelemetry specification requires, an invalid value is logged as a warning and then ignored. */
function ignoreIfInvalid<Value>(name: string, value: Value | undefined, rule: Rule): Value | undefined {
  if (value === undefined || rule.test(value)) return value;
  if (!reportedVariables.has(name)) logWarning(`${name} is ignored: expected ${rule.expected}.`);
  reportedVariables.add(name);
  return undefined;
}

/** Reads the GenAI conventions' variable. Spanloom emits no content events, so `EVENT_ONLY` means `'hidden'`. */
export function getEnvContentPolicy(): ContentPolicy {
  const choices = [...CONTENT_ENABLED_VALUES, 'false', 'no_content', 'event_only'];
  const choice = getEnvChoice('OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT', choices);
  return choice !== undefined && CONTENT_ENABLED_VALUES.includes(choice) ? 'full' : 'hidden';
}

/** Returns the names in `OTEL_TRACES_EXPORTER`, or in its equivalent for `signal`. */
export function getEnvExporters(signal: Signal): string[] | undefined {
  const names = getEnvString(`OTEL_${signal.toUpperCase()}_EXPORTER`);
  return names?.toLowerCase().split(/\s*,\s*/);
}

export function isSdkDisabled(): boolean {
  return getEnvString('OTEL_SDK_DISABLED')?.toLowerCase() === 'true';
}
