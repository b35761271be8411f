import {
  ArrowRight,
  Ban,
  Bot,
  Box,
  Check,
  CircleDashed,
  CircleHelp,
  CircleSlash,
  Dot,
  Hammer,
  Layers,
  LoaderCircle,
  MessagesSquare,
  Minus,
  Pause,
  Repeat,
  Route,
  Sparkles,
  Split,
  Unplug,
  Workflow,
  Wrench,
  X,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { formatScore } from '../../src/format.ts';
import type { StepKind, StepState } from '../../src/graph/types.ts';
import type { Role, RunOutcome, Score } from '../../src/trace/types.ts';

export type State = RunOutcome | StepState;

export const STATE_STYLES: Record<State, { label: string; Icon: LucideIcon }> = {
  completed: { label: 'Completed', Icon: Check },
  failed: { label: 'Failed', Icon: X },
  paused: { label: 'Paused', Icon: Pause },
  no_output: { label: 'No output', Icon: CircleSlash },
  cancelled: { label: 'Cancelled', Icon: Ban },
  unfinished: { label: 'Unfinished', Icon: CircleDashed },
  running: { label: 'Running', Icon: LoaderCircle },
  interrupted: { label: 'Interrupted', Icon: Unplug },
  unknown: { label: 'Not in the trace', Icon: CircleHelp },
  pending: { label: 'Not yet', Icon: CircleDashed },
  skipped: { label: 'Did not run', Icon: Minus },
};

export function Badge({ state }: { state: State }): ReactNode {
  const { label, Icon } = STATE_STYLES[state];
  return (
    <span className="badge" data-state={state}>
      <Icon />
      {label}
    </span>
  );
}

/** Renders nothing for `completed`. */
export function StateTag({ state }: { state: State }): ReactNode {
  if (state === 'completed') return null;
  return (
    <span className="tag" data-state={state}>
      {STATE_STYLES[state].label.toLowerCase()}
    </span>
  );
}

export function ScoreTag({ name, value }: Pick<Score, 'name' | 'value'>): ReactNode {
  return (
    <span className="score" data-value={typeof value === 'boolean' ? value : undefined} title={`${name}: ${value}`}>
      <span className="text">{name}</span> <b className="text">{formatScore(value)}</b>
    </span>
  );
}

const ICONS: Record<Role | StepKind, LucideIcon> = {
  build: Hammer,
  session: MessagesSquare,
  workflow: Workflow,
  executor: Box,
  function: Box,
  node: Box,
  forEach: Repeat,
  send: ArrowRight,
  edge: Split,
  agent: Bot,
  strategy: Route,
  subgraph: Layers,
  model: Sparkles,
  tool: Wrench,
  other: Dot,
};

export function KindIcon({ kind }: { kind: Role | StepKind }): ReactNode {
  const Icon = ICONS[kind];
  return (
    <span className="kind" data-kind={kind}>
      <Icon />
    </span>
  );
}

/** Renders a sentence that Studio generated, with each name in curly quotes as code. */
export function Sentence({ text }: { text: string }): ReactNode {
  return text.split(/“(.*?)”/).map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part));
}
