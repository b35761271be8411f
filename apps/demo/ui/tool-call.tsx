import { getToolName, type ChatAddToolApproveResponseFunction, type DynamicToolUIPart, type ToolUIPart } from 'ai';
import { Check, LoaderCircle, Minus, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

type ToolPart = ToolUIPart | DynamicToolUIPart;

/** It is partial while it streams. */
interface ToolInput {
  readonly orderId?: string;
  readonly amount?: number;
}

const LABELS: Partial<Record<string, string>> = {
  find_order: 'Look up order',
  track_parcel: 'Track parcel',
  refund: 'Refund order',
  search_articles: 'Search the help centre',
  read_article: 'Read a help article',
};

const ICONS: Partial<Record<ToolPart['state'], LucideIcon>> = { 'output-available': Check, 'output-error': Minus };

const REFUND_STATUSES: Partial<Record<ToolPart['state'], string>> = {
  'approval-responded': 'Answered',
  'output-available': 'Paid',
  'output-denied': 'Declined',
  'output-error': 'Not confirmed',
};

const euros = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' });

interface ToolCallProps {
  readonly part: ToolPart;
  /** A later message has made the server refuse an open approval. */
  readonly isOutdated: boolean;
  readonly onVerdict: ChatAddToolApproveResponseFunction;
}

export function ToolCall(props: ToolCallProps): ReactNode {
  const { part } = props;
  if (part.approval) return <RefundApproval {...props} />;
  const name = getToolName(part);
  const hasFailed = part.state === 'output-error' && part.errorText !== 'interrupted';
  const Icon = hasFailed ? TriangleAlert : (ICONS[part.state] ?? LoaderCircle);
  return (
    <div className={hasFailed ? 'tool failed' : 'tool'} data-state={part.state}>
      <Icon size={14} />
      <span>
        {LABELS[name] ?? name} {(part.input as ToolInput | undefined)?.orderId}
        {hasFailed && ` (${part.errorText})`}
      </span>
    </div>
  );
}

function RefundApproval({ part, isOutdated, onVerdict }: ToolCallProps): ReactNode {
  const { orderId, amount } = part.input as Required<ToolInput>;
  const state = isOutdated && part.state === 'approval-requested' ? 'output-denied' : part.state;
  const answer = (approved: boolean) => () => void onVerdict({ id: part.approval!.id, approved });
  return (
    <section className="approval" aria-label="Refund" data-state={state}>
      <div>
        <h3>Refund {euros.format(amount)}</h3>
        <p>
          Order {orderId}
          {state === 'approval-requested' && ' · needs your approval'}
        </p>
      </div>
      {state === 'approval-requested' ? (
        <div className="choices">
          <button onClick={answer(false)}>Decline</button>
          <button className="primary" onClick={answer(true)}>
            Approve
          </button>
        </div>
      ) : (
        <span className="badge">{REFUND_STATUSES[state]}</span>
      )}
    </section>
  );
}
