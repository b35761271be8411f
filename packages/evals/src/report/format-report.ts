import { checkOption } from '@spanloom/sink/util';
import type { CaseId } from '../cases/case.ts';
import type { ChangedCase, Comparison } from './compare-reports.ts';
import { escapeText, formatList, formatTable } from './markdown.ts';
import { REPORT_RULE, type Report } from './report.ts';
import type { Interval } from './statistics.ts';

/**
 * Renders a report or a comparison as a Markdown table with one row for each scorer, followed by the first failed or
 * changed cases. Names, ids and messages are escaped, for a pull request comment or a terminal.
 *
 * @throws `invalid_option` if `report` is neither.
 */
export function formatReport(report: Report | Comparison): string {
  if (isComparison(report)) return formatComparison(report).join('\n\n');
  checkOption('formatReport', 'report', report, REPORT_RULE);
  return formatEvaluation(report).join('\n\n');
}

const isComparison = (report: Report | Comparison): report is Comparison => 'changedCases' in Object(report);

function formatEvaluation({ status, results, scores, scorerErrors }: Report): string[] {
  const rows = Object.entries(scores).map(([name, summary]) => [
    escapeText(name),
    formatNumber(summary.mean),
    formatInterval(summary, formatNumber),
    String(summary.count),
    String(scorerErrors[name]),
  ]);
  const failures = results.flatMap(({ caseId, error }) => (error ? [{ caseId, text: error.message }] : []));
  const scorerFailures = results.flatMap(({ caseId, scorerErrors = {} }) =>
    Object.entries(scorerErrors).map(([name, message]) => ({ caseId, text: `${name}: ${message}` })),
  );
  const formatFailure = ({ caseId, text }: (typeof failures)[number]): string =>
    `${formatCase(caseId)}: ${escapeText(text)}`;
  return [
    formatTable([['Scorer', 'Mean', '95% interval', 'Cases', 'Errors'], ...rows]),
    ...(status === 'completed'
      ? []
      : [`The evaluation stopped early (${status}). Finished trials: ${results.length}.`]),
    ...formatList('Failed trials', failures, formatFailure),
    ...formatList('Scorer errors', scorerFailures, formatFailure),
  ];
}

function formatComparison({ scores, pairCounts, changedCases, unpairedIds }: Comparison): string[] {
  const rows = Object.entries(scores).map(([name, comparison]) => [
    escapeText(name),
    formatSigned(comparison.difference),
    formatInterval(comparison, formatSigned),
    String(pairCounts[name]),
    comparison.verdict,
  ]);
  return [
    formatTable([['Scorer', 'Difference', '95% interval', 'Pairs', 'Verdict'], ...rows]),
    ...formatList('Changed cases', changedCases, formatChangedCase),
    ...formatList('Unpaired cases', unpairedIds, formatCase),
  ];
}

function formatChangedCase({ caseId, scores }: ChangedCase): string {
  const changes = Object.entries(scores).map(
    ([name, pair]) => `${escapeText(name)} ${formatNumber(pair!.baseline)} → ${formatNumber(pair!.candidate)}`,
  );
  return `${formatCase(caseId)}: ${changes.join(', ')}`;
}

/** The prefix keeps an id such as `# 1` from starting a Markdown block. */
const formatCase = (caseId: CaseId): string => `Case ${escapeText(String(caseId))}`;

function formatInterval({ low, high }: Interval, formatBound: (value: number) => string): string {
  return low === null || high === null ? 'n/a' : `${formatBound(low)} to ${formatBound(high)}`;
}

/** Three decimals, or two significant digits for a value that would round to 0, such as a cost. */
function formatNumber(value: number | null): string {
  if (value === null) return 'n/a';
  return value !== 0 && Math.abs(value) < 0.001 ? value.toPrecision(2) : value.toFixed(3);
}

const formatSigned = (value: number | null): string => (value !== null && value > 0 ? '+' : '') + formatNumber(value);
