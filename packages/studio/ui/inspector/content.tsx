import stringify from 'json-stringify-pretty-compact';
import { useState, type ReactNode } from 'react';
import type { Attributes, Value } from '../../src/trace/types.ts';
import { isHidden, parseContent } from '../../src/trace/values.ts';
import { formatCount } from '../../src/format.ts';

const PREVIEW_LENGTH = 1200;
const MAX_COMPACT_LENGTH = 4000;

export function TruncatedText({ text, maxLength = PREVIEW_LENGTH }: { text: string; maxLength?: number }): ReactNode {
  const [isExpanded, setExpanded] = useState(false);
  if (isExpanded || text.length <= maxLength * 1.5) return text;
  return (
    <>
      {text.slice(0, maxLength).toWellFormed()}…{' '}
      <button className="link" onClick={() => setExpanded(true)}>
        Show all {formatCount(text.length)} characters
      </button>
    </>
  );
}

function formatValue(value: Value | undefined, data: Value | undefined): string {
  if (typeof data === 'string') return data;
  // Text with a number that JavaScript would round is shown verbatim.
  if (typeof value === 'string' && /[\s:,[]-?\d{16}/.test(value)) return value;
  try {
    // The compact printer takes O(length × depth) time.
    const isLong = typeof value === 'string' && value.length > MAX_COMPACT_LENGTH;
    return isLong ? JSON.stringify(data, null, 2) : stringify(data ?? null, { maxLength: 44 });
  } catch {
    // Only a value parsed from JSON text can be nested deeply enough to overflow the stack.
    return value as string;
  }
}

export function JsonView({ value, maxLength }: { value: Value | undefined; maxLength?: number }): ReactNode {
  const data = parseContent(value);
  return (
    <pre className="data" data-prose={typeof data === 'string' || undefined}>
      <TruncatedText text={formatValue(value, data)} maxLength={maxLength} />
    </pre>
  );
}

interface SectionProps {
  title: string;
  /** Shown beside the title. */
  controls?: ReactNode;
  children: ReactNode;
}

export function Section({ title, controls, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title}>
      <div className="section-head">
        <h3>{title}</h3>
        {controls}
      </div>
      {children}
    </section>
  );
}

export function AttributeList({ attributes }: { attributes: Attributes }): ReactNode {
  return (
    <dl className="attributes">
      {Object.entries(attributes).map(([key, value]) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd>
            {isHidden(value) ? (
              <i className="muted">hidden</i>
            ) : (
              <TruncatedText text={typeof value === 'string' ? value : JSON.stringify(value)} />
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
