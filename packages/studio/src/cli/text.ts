// Formats reports as lines of text. The caller escapes each line for the terminal.
import {
  formatCost,
  formatDuration,
  formatRunDuration,
  formatScore,
  formatTime,
  formatTokens,
  pluralize,
} from '../format.ts';
import { formatItemName } from '../trace/item-name.ts';
import type { ErrorEntry, RunDetail, RunEntry, StepEntry } from './reports.ts';

const MAX_LISTED_TRACES = 10;
const MAX_CONTENT_LENGTH = 300;

/** Aligns the cells of each column, except the last one. */
function formatTable(rows: readonly string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, cell.length)));
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index]!))
      .join('  ')
      .trimEnd(),
  );
}

function formatUsage({ inputTokens, outputTokens, tokensPartial }: RunEntry): string | undefined {
  if (!inputTokens && !outputTokens) return undefined;
  return formatTokens({
    inputTokens: inputTokens ?? undefined,
    outputTokens: outputTokens ?? undefined,
    tokensPartial,
  });
}

const formatScores = ({ scores = {} }: RunEntry): string[] =>
  Object.entries(scores).map(([name, value]) => `${name}=${formatScore(value)}`);

const formatCurrentStep = ({ currentStep }: RunEntry): string | undefined =>
  currentStep && `in ${currentStep.id} for ${formatDuration(currentStep.elapsed)}`;

export function formatRuns(runs: readonly RunEntry[], hasMore: boolean): string[] {
  if (runs.length === 0) return ['No run matches.'];
  const rows = runs.map((run) => {
    const context = run.matches?.map(({ location, text }) => `${location}: ${text}`) ?? [run.preview];
    const notes = [run.errorType, formatCurrentStep(run), ...formatScores(run), ...context];
    return [
      run.runId ?? run.id,
      formatItemName(run.name, run.itemIndex),
      run.outcome,
      formatTime(Date.parse(run.startedAt)),
      formatRunDuration(run),
      formatUsage(run) ?? '-',
      notes.filter(Boolean).join('; '),
    ];
  });
  const table = formatTable([['ID', 'NAME', 'OUTCOME', 'STARTED', 'DURATION', 'TOKENS', 'NOTES'], ...rows]);
  return hasMore ? [...table, `These are the newest ${pluralize(runs.length, 'run')}. Raise --limit for more.`] : table;
}

const formatError = ({ type, message, path }: ErrorEntry): string =>
  `${type}${path.length > 0 ? ` in ${path.join(' > ')}` : ''}${message ? `: ${message}` : ''}`;

function formatContent(content: unknown): string | undefined {
  const json = JSON.stringify(content) as string | undefined;
  return json && json.length > MAX_CONTENT_LENGTH ? `${json.slice(0, MAX_CONTENT_LENGTH).toWellFormed()}…` : json;
}

export function formatRun(run: RunDetail): string[] {
  const { linkedTraceIds, handledErrors, handledErrorCount } = run;
  const unlistedCount = linkedTraceIds.length - MAX_LISTED_TRACES;
  const fields: [string, string | false | null | undefined][] = [
    ['Run id', run.runId],
    ['Trace id', run.traceId],
    ['Session', run.session],
    ['Started', run.startedAt],
    ['Duration', formatRunDuration(run)],
    ['Waited', run.waited > 0 && formatDuration(run.waited)],
    ['Now', formatCurrentStep(run)],
    ['Tokens', formatUsage(run)],
    ['Cost', formatCost({ cost: run.cost, costPartial: run.costPartial })],
    ['Scores', formatScores(run).join(', ')],
    ['Input', formatContent(run.input)],
    ['Output', formatContent(run.output)],
    ['No output', run.why],
    ['Error', run.error && formatError(run.error)],
    [
      'Linked',
      linkedTraceIds.slice(0, MAX_LISTED_TRACES).join(' ') + (unlistedCount > 0 ? ` and ${unlistedCount} more` : ''),
    ],
  ];
  const steps = formatTable(toStepRows(run.steps, ''));
  return [
    `${formatItemName(run.name, run.itemIndex)}: ${run.outcome}`,
    ...formatTable(fields.flatMap(([name, value]) => (value ? [[name, value]] : []))),
    ...(steps.length > 0 ? ['', ...steps] : []),
    ...(handledErrorCount > 0 ? ['', `${pluralize(handledErrorCount, 'handled error')}:`] : []),
    ...handledErrors.map((error) => `  ${formatError(error)}`),
  ];
}

function toStepRows(steps: readonly StepEntry[], indent: string): string[][] {
  return steps.flatMap(({ id, status, reason, count, failures, duration = 0, slowest, steps: nested }) => {
    const item = slowest?.itemIndex === undefined ? '' : ` (item ${slowest.itemIndex})`;
    const notes = slowest
      ? [`×${count}`, failures && `${failures} failed`, `slowest ${formatDuration(slowest.duration)}${item}`]
      : [`${status === 'running' || status === 'interrupted' ? '≥ ' : ''}${formatDuration(duration)}`];
    const row = [indent + id, status, reason ?? notes.filter(Boolean).join(', ')];
    return [row, ...(reason ? [] : toStepRows(nested, `${indent}  `))];
  });
}
