import { join } from 'node:path';
import { compareReports, evaluate, formatReport, loadCases, type Report, type Scorer } from '@spanloom/evals';
import { INSTRUCTIONS } from '../desk/writer.ts';
import type { Application } from './application.ts';
import { print } from './terminal.ts';

/** Model-written cases, whose `expected` is a phrase that the reply must contain. */
const CASES_PATH = join(import.meta.dirname, '../../data/cases.csv');
const BASELINE_INSTRUCTIONS = INSTRUCTIONS.replace(/^Read an article.*\n/m, '');
const MAX_REPLY_LENGTH = 400;
/** For each variant, which bounds what a real model can cost. */
const BUDGET = { tokens: 200_000, onUnknown: 'warn' } as const;

const scorers: Record<string, Scorer<string, string, string>> = {
  has_fact: ({ output, expected }) => output.toLowerCase().includes(expected.toLowerCase()),
  is_short: ({ output }) => output.length <= MAX_REPLY_LENGTH,
};

/** Evaluates two variants of the instructions. Returns `false` if the candidate is worse, or a trial has no reply. */
export async function compareInstructions({ createDesk, telemetry }: Application): Promise<boolean> {
  const cases = await loadCases<string, string>(CASES_PATH);
  async function evaluateVariant(title: string, instructions: string): Promise<Report> {
    const report = await evaluate(createDesk(instructions), { cases, scorers, telemetry, budget: BUDGET });
    print(`\n## ${title}\n\n${formatReport(report)}`);
    return report;
  }
  const baseline = await evaluateVariant(
    'Baseline: not told to read articles and track parcels',
    BASELINE_INSTRUCTIONS,
  );
  const candidate = await evaluateVariant('Candidate: the current instructions', INSTRUCTIONS);

  const comparison = compareReports(baseline, candidate);
  print(`\n## Comparison\n\n${formatReport(comparison)}`);
  const isComplete = [baseline, candidate].every(
    ({ status, results }) => status === 'completed' && results.every(({ error }) => !error),
  );
  return isComplete && Object.values(comparison.scores).every(({ verdict }) => verdict !== 'worse');
}
