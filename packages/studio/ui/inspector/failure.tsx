import type { ReactNode } from 'react';
import { findErrorMessage } from '../../src/trace/normalize.ts';
import type { SpanDetail } from '../../src/trace/types.ts';
import { TruncatedText } from './content.tsx';

export function Failure({ type, detail }: { type: string; detail: SpanDetail }): ReactNode {
  const message = findErrorMessage(detail);
  return (
    <div className="callout failure" data-state="failed" role="note">
      <h3>{type}</h3>
      <p>{message ? <TruncatedText text={message} /> : 'The error message was not exported.'}</p>
    </div>
  );
}
