import { Operation } from '@spanloom/semconv';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { getSpanState, isOpen } from '../../src/trace/tree.ts';
import type { Span } from '../../src/trace/types.ts';
import { formatDuration, formatTokens } from '../../src/format.ts';
import { formatItemName } from '../../src/trace/item-name.ts';
import { getStatusStyle } from '../graph/edge-styles.ts';
import { KindIcon, StateTag } from '../shell/badges.tsx';
import { Elapsed } from '../shell/elapsed.tsx';
import type { Row } from './rows.ts';
import type { Scale } from './scale.ts';

const MAX_INDENT = 14;

export const toPercent = (fraction: number): string => `${Math.max(-0.1, Math.min(1.1, fraction)) * 100}%`;

export function getSpanTitle(span: Span): string {
  if (span.role === 'edge')
    return span.routing?.group?.includes('->') ? span.routing.group.replaceAll('->', ' → ') : span.subject;
  return ['send', 'build', 'session'].includes(span.role) ? span.name : formatItemName(span.subject, span.itemIndex);
}

/** The end of an interrupted span is unknown. */
export const formatSpanDuration = (span: Span): string =>
  `${isOpen(span) ? '≥ ' : ''}${formatDuration(span.end - span.start)}`;

interface Props {
  row: Row;
  scale: Scale;
  critical: boolean;
  resumed: boolean;
  onToggle: () => void;
}

export function SpanRow({ row, scale, critical, resumed, onToggle }: Props): ReactNode {
  const { span, depth, hasChildren, qualifier } = row;
  const state = getSpanState(span);
  const [from, to] = [scale.toPosition(span.start), state === 'running' ? 1 : scale.toPosition(span.end)];
  const { status, deciderKind = 'condition' } = span.routing ?? {};
  const edgeStyle = getStatusStyle(status, deciderKind !== 'condition');
  const labels = [edgeStyle?.label ?? formatSpanDuration(span), span.role === 'model' && formatTokens(span)];
  return (
    <>
      <span className="span-name" style={{ paddingLeft: 6 + Math.min(depth, MAX_INDENT) * 13 }} title={span.name}>
        <span className="expander" onClick={onToggle}>
          {hasChildren && <ChevronRight />}
        </span>
        <KindIcon kind={span.role} />
        <span className="text">{getSpanTitle(span)}</span>
        {qualifier && <span className="muted">{qualifier}</span>}
        {resumed && span.name !== Operation.workflowCancel && (
          <span className="tag" data-state="paused">
            resumed
          </span>
        )}
        {span.retries && (
          <span className="tag" data-state="no_output">
            retried ×{span.retries}
          </span>
        )}
        <StateTag state={state} />
      </span>
      <span className="track">
        {to >= 0 && from <= 1 && (
          <span className="plot-area">
            <span
              className="bar"
              data-kind={span.role}
              data-tone={edgeStyle?.tone}
              data-failed={span.error && ''}
              data-unended={isOpen(span) || undefined}
              data-critical={critical || undefined}
              style={{ left: toPercent(from), width: toPercent(Math.min(to, 1.1) - Math.max(from, -0.1)) }}
            />
            <span
              className="bar-note"
              style={
                to > 0.85 && labels[1] && from > 0.25
                  ? { right: toPercent(1 - from) }
                  : { left: toPercent(Math.min(to, 1)) }
              }
            >
              {state === 'running' ? <Elapsed since={span.start} /> : labels.filter(Boolean).join('  ·  ')}
            </span>
          </span>
        )}
      </span>
    </>
  );
}
