import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { UsageError } from './usage-error.ts';

export const HELP = `Usage: demo [TICKET] [options]    answer a ticket, or the bundled ones
       demo pending               list the refunds that wait for approval
       demo approve [RUN]         pay a refund (the newest by default) and finish its reply
       demo refuse [RUN]          refuse it, with --reason TEXT if you like
       demo replay [RUN]          run today's code on the recording of a run (the newest by default)
       demo eval                  compare two variants of the instructions on the bundled cases
       demo --chat                talk to the agent in a browser, on --port (3000, or a free one)

  --tickets FILE   JSON Lines: {"text": "..."} on each line
  --model MODEL    openai:ID or anthropic:ID; with --base-url, any ID. Default: an offline stand-in
  --base-url URL   an OpenAI-compatible server, or another address for openai: or anthropic:
  --studio         show the runs in Studio, on 4318 or a free port; without --chat, on --port
  --content LEVEL  what telemetry shows of tickets and replies: hidden (default), redacted or full
  --data DIR       where runs and refunds are kept. Default: apps/demo/.data

With OTEL_EXPORTER_OTLP_ENDPOINT set, traces, metrics and logs go there.`;

export type Command =
  | { readonly name: 'help' }
  | { readonly name: 'pending' }
  | { readonly name: 'eval' }
  | { readonly name: 'chat'; readonly port: number | undefined }
  | { readonly name: 'replay'; readonly run: string | undefined }
  | { readonly name: 'answer'; readonly ticket: string | undefined; readonly file: string | undefined }
  | { readonly name: 'approve' | 'refuse'; readonly run: string | undefined; readonly reason: string | undefined };

export interface Arguments {
  readonly command: Command;
  readonly model: string | undefined;
  readonly baseUrl: string | undefined;
  readonly studio: boolean;
  readonly studioPort: number | undefined;
  readonly content: (typeof CONTENT_LEVELS)[number] | undefined;
  readonly data: string;
  /** The options that a later `approve` command must repeat. */
  readonly forwardedOptions: readonly string[];
}

const CONTENT_LEVELS = ['hidden', 'redacted', 'full'] as const;

const STRING_OPTION = { type: 'string' } as const;
const OPTIONS = {
  tickets: STRING_OPTION,
  model: STRING_OPTION,
  'base-url': STRING_OPTION,
  content: STRING_OPTION,
  data: STRING_OPTION,
  port: STRING_OPTION,
  reason: STRING_OPTION,
  chat: { type: 'boolean', default: false },
  studio: { type: 'boolean', default: false },
  help: { type: 'boolean', short: 'h' },
} as const;

type Parsed = ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>>;

export function parseArguments(argv: readonly string[]): Arguments {
  // npm needs a `--` before a script's options, and pnpm passes it on.
  const parsed = parseFlags(argv[0] === '--' ? argv.slice(1) : argv);
  const { model, 'base-url': baseUrl, chat, studio, port, content, data } = parsed.values;
  const level = CONTENT_LEVELS.find((candidate) => candidate === content);
  if (content !== undefined && !level) throw new UsageError(`--content must be one of: ${CONTENT_LEVELS.join(', ')}.`);
  if (port !== undefined && !studio && !chat) throw new UsageError('--port is for --studio or --chat.');
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) <= 65_535)) {
    throw new UsageError('--port must be an integer from 0 to 65535.');
  }
  const forwarded = Object.entries({ model, 'base-url': baseUrl, content, data: data && resolve(data) });
  const portNumber = port === undefined ? undefined : Number(port);
  return {
    command: toCommand(parsed, portNumber),
    model,
    baseUrl,
    studio,
    studioPort: chat ? undefined : portNumber,
    content: level,
    data: resolve(data ?? resolve(import.meta.dirname, '../../.data')),
    forwardedOptions: forwarded.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, value])),
  };
}

function parseFlags(args: readonly string[]): Parsed {
  try {
    return parseArgs({ args: [...args], options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw new UsageError(`${(error as Error).message}\nSee --help.`);
  }
}

function toCommand(
  { values: { help, chat, tickets: file, reason }, positionals }: Parsed,
  port: number | undefined,
): Command {
  const [first, ...rest] = positionals;
  if (help || (first === 'help' && rest.length === 0)) return { name: 'help' };
  if (file !== undefined && first !== undefined) throw new UsageError('--tickets goes with no ticket or command.');
  if (reason !== undefined && first !== 'refuse') throw new UsageError('--reason is for "refuse".');
  if (chat && (first ?? file) !== undefined) throw new UsageError('--chat goes with no ticket or command.');
  if (chat) return { name: 'chat', port };
  if ((first === 'pending' || first === 'eval') && rest.length === 0) return { name: first };
  if (first === 'replay' && rest.length <= 1) return { name: first, run: rest[0] };
  if (first === 'approve' || first === 'refuse') {
    if (rest.length > 1) throw new UsageError(`"${first}" takes one run. If this is a ticket, put it in quotes.`);
    return { name: first, run: rest[0], reason };
  }
  return { name: 'answer', ticket: first === undefined ? undefined : positionals.join(' '), file };
}
