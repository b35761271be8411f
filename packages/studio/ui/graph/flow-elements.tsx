import { EdgeLabelRenderer, Handle, Position } from '@xyflow/react';
import type { Edge, EdgeProps, Node, NodeProps } from '@xyflow/react';
import { Maximize2, Minimize2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount, formatDuration } from '../../src/format.ts';
import type { Step } from '../../src/graph/types.ts';
import { KindIcon, STATE_STYLES } from '../shell/badges.tsx';
import { Elapsed } from '../shell/elapsed.tsx';
import { describeEdge, getEdgeLabel, getEdgeStyle } from './edge-styles.ts';
import { countPartialFailures, type PositionedEdge, type PositionedStep } from './layout.ts';

export type StepNode = Node<
  {
    positioned: PositionedStep;
    isHighlighted: boolean;
    onSelect: () => void;
    onToggle: () => void;
    onReveal: () => void;
  },
  'step'
>;
export type FlowEdge = Edge<{ positioned: PositionedEdge }, 'flow'>;

const formatStepDuration = ({ count, duration, maxDuration }: Step): string =>
  count > 1 ? `max ${formatDuration(maxDuration)}` : formatDuration(duration);

export function StepCard({ data }: NodeProps<StepNode>): ReactNode {
  const { positioned, isHighlighted, onSelect, onToggle, onReveal } = data;
  const { step, open } = positioned;
  const { label, Icon } = STATE_STYLES[step.state];
  const failureCount = countPartialFailures(step);
  const countSuffix = step.count > 1 ? `, ${step.count} times` : '';
  return (
    <div
      className="step"
      data-state={step.state}
      data-open={open || undefined}
      data-highlighted={isHighlighted || undefined}
      onFocus={({ target }) => target.matches(':focus-visible') && onReveal()}
    >
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <div className="step-head">
        <button
          className="step-main"
          aria-label={`${step.id}: ${label}${countSuffix}`}
          aria-pressed={isHighlighted}
          title={step.id}
          onClick={onSelect}
          onDoubleClick={onToggle}
        >
          <KindIcon kind={step.kind} />
          <span className="step-name">{step.id}</span>
          <span className="step-note">
            {step.spanIds.length > 0 && <Icon />}
            {step.state === 'failed' && step.count > 1 ? (
              `${formatCount(step.failures)} of ${formatCount(step.count)} failed`
            ) : (
              <>
                {step.state === 'completed' ? formatStepDuration(step) : label}
                {step.runningSince !== undefined && <Elapsed since={step.runningSince} />}
                {step.count > 1 && <b>×{formatCount(step.count)}</b>}
                {failureCount > 0 && <b data-state="failed">{formatCount(failureCount)} failed</b>}
              </>
            )}
          </span>
        </button>
        {step.graph && (
          <button
            className="icon-button"
            aria-label={`${open ? 'Close' : 'Open'} ${step.id}`}
            title={open ? 'Close' : 'Open'}
            aria-expanded={open}
            onClick={onToggle}
          >
            {open ? <Minimize2 /> : <Maximize2 />}
          </button>
        )}
      </div>
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </div>
  );
}

export function EdgeLine({ data }: EdgeProps<FlowEdge>): ReactNode {
  const { edge, path, head, middle, parentPath } = data!.positioned;
  const { tone } = getEdgeStyle(edge);
  const label = getEdgeLabel(edge);
  return (
    <g className="edge" data-tone={tone}>
      <title>{describeEdge(edge)}</title>
      <path className="hit-area" d={path} />
      <path className="line" d={path} />
      <path className="head" d={head} />
      {label && (
        <EdgeLabelRenderer>
          <span
            className="edge-label"
            data-tone={tone}
            title={describeEdge(edge)}
            style={{ left: middle.x, top: middle.y, zIndex: parentPath.length * 2 + 1 }}
          >
            {label}
          </span>
        </EdgeLabelRenderer>
      )}
    </g>
  );
}
