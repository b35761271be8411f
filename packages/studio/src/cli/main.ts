import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { errorMessage } from '@spanloom/sink';
import { escapeForTerminal } from '@spanloom/sink/util';
import { DEFAULTS, startStudio } from '../start-studio.ts';
import { DEFAULT_LIMIT } from '../store/run-filter.ts';
import { RUN_OUTCOMES } from '../trace/types.ts';
import { queryRun, queryRuns } from './queries.ts';
import { formatRun, formatRuns } from './text.ts';

const HELP = `A local viewer for workflow and agent traces.

spanloom-studio [FILE...]   Serve OTLP/HTTP and the page. Each FILE is OTLP, and is loaded at startup.
  --port N                  ${DEFAULTS.port}; 0 selects a free port
  --retain-days N           days to keep a run (${DEFAULTS.retainDays})
  --max-mb N                size in MiB above which the oldest runs are removed (${DEFAULTS.maxMegabytes})

spanloom-studio runs        List runs, the newest first.
  --workflow NAME           the name of a workflow or agent
  --outcome OUTCOME         ${RUN_OUTCOMES.join(', ')}
  --session ID
  --search WORDS            whole words, "a phrase" or a prefix*
  --score FILTER            such as helpful=true or 'accuracy<0.5'
  --limit N                 ${DEFAULT_LIMIT}
  --json

spanloom-studio show ID     Show a run's steps, and why the others did not run. ID is a run id or a trace id.
  --json

spanloom-studio mcp         Serve list_runs and show_run to a coding agent, over MCP on stdio.

Every command takes:
  --db FILE                 SQLite database (~/.spanloom/studio.db; :memory: persists nothing)
  -h, --help`;

const STRING = { type: 'string' } as const;
const OPTIONS = {
  db: { type: 'string', default: join(homedir(), '.spanloom', 'studio.db') },
  help: { type: 'boolean', short: 'h' },
  json: { type: 'boolean' },
  port: STRING,
  'retain-days': STRING,
  'max-mb': STRING,
  workflow: STRING,
  outcome: STRING,
  session: STRING,
  search: STRING,
  score: STRING,
  limit: STRING,
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

interface Command {
  /** The flags that it takes besides `--db`. */
  flags: readonly (keyof Flags)[];
  /** The names of its arguments. If absent, it takes any number. */
  parameters?: readonly string[];
  run(flags: Flags, positionals: string[]): Promise<void> | void;
}

const parseNumber = (text: string | undefined, fallback: number): number =>
  text === undefined ? fallback : text.trim() ? Number(text) : Number.NaN;

/** Trace text may contain terminal control characters. Their escapes are valid JSON too. */
function printLines(lines: readonly string[]): void {
  console.log('%s', lines.map((line) => escapeForTerminal(line, Infinity)).join('\n'));
}

const toJsonLines = (value: unknown): string[] => JSON.stringify(value, null, 2).split('\n');

const SERVE_COMMAND: Command = {
  flags: ['port', 'retain-days', 'max-mb'],
  async run({ db, ...flags }, files) {
    const port = parseNumber(flags.port, DEFAULTS.port);
    const retainDays = parseNumber(flags['retain-days'], DEFAULTS.retainDays);
    const maxMegabytes = parseNumber(flags['max-mb'], DEFAULTS.maxMegabytes);
    const { url, close } = await startStudio({ port, db, files, retainDays, maxMegabytes });
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void close());
    console.log(`Spanloom Studio is at ${url}
Send traces with OTEL_EXPORTER_OTLP_ENDPOINT=${url}
Runs are kept in ${db === ':memory:' ? 'memory' : db} for ${retainDays} days, up to ${maxMegabytes} MiB.`);
  },
};

const COMMANDS: Record<string, Command> = {
  runs: {
    flags: ['workflow', 'outcome', 'session', 'search', 'score', 'limit', 'json'],
    parameters: [],
    run({ db, json, workflow, outcome, session, search, score, limit }) {
      const query = { workflow, outcome, session, search, score, limit: parseNumber(limit, DEFAULT_LIMIT) };
      const { runs, more } = queryRuns(db, 'runs', query);
      printLines(json ? toJsonLines(runs) : formatRuns(runs, more));
    },
  },
  show: {
    flags: ['json'],
    parameters: ['ID'],
    run({ db, json }, [id]) {
      const run = queryRun(db, id!);
      printLines(json ? toJsonLines(run) : formatRun(run));
    },
  },
  mcp: {
    flags: [],
    parameters: [],
    run: async ({ db }) => (await import('./mcp.ts')).serveMcp(db),
  },
};

async function main(): Promise<void> {
  const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: OPTIONS });
  if (flags.help) return console.log(HELP);
  const name = Object.hasOwn(COMMANDS, positionals[0] ?? '') ? positionals.shift() : undefined;
  const { flags: allowedFlags, parameters } = name ? COMMANDS[name]! : SERVE_COMMAND;
  const owner = name ? `"${name}"` : 'the server';
  const unexpected = Object.keys(flags).find((flag) => flag !== 'db' && !allowedFlags.includes(flag as keyof Flags));
  if (unexpected) throw new Error(`--${unexpected} is not an option of ${owner}. See --help.`);
  if (parameters && positionals.length !== parameters.length)
    throw new Error(`Usage: spanloom-studio ${[name, ...parameters].join(' ')} [options]. See --help.`);
  await (name ? COMMANDS[name]! : SERVE_COMMAND).run(flags, positionals);
}

try {
  await main();
} catch (error) {
  for (const line of errorMessage(error).split('\n'))
    console.error(`spanloom-studio: ${escapeForTerminal(line, Infinity)}`);
  process.exitCode = 1;
}
