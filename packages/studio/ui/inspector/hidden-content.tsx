import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { isOpen, type SpanTree } from '../../src/trace/tree.ts';
import type { Attributes, Role, Span } from '../../src/trace/types.ts';
import { isHidden } from '../../src/trace/values.ts';

/** The roles whose spans have content if content capture is enabled, unless they had no input. */
const ROLES_WITH_CONTENT: ReadonlySet<Role> = new Set(['workflow', 'executor', 'send', 'model', 'tool']);

/** For a span without content: true if the run shows that there was some, and that capture was off. */
export function isContentOmitted(span: Span, tree: SpanTree): boolean {
  if (!ROLES_WITH_CONTENT.has(span.role) || isOpen(span) || tree.isResume(span)) return false;
  const operations = tree.spans.filter(({ role }) => role !== 'workflow' && ROLES_WITH_CONTENT.has(role));
  return operations.some((each) => !each.hasNoInput) && !tree.spans.some((each) => each.hasContent);
}

const HINTS = {
  spanloom: [
    'To see it, give the destination that sends here the content policy “redacted” or “full”:',
    "otlp({ content: 'redacted' })",
  ],
  koog: ['To see it, call this in Koog’s OpenTelemetry feature:', 'setVerbose(true)'],
  other: [
    'To see it, turn on content capture in the traced program:',
    '# Agent Framework\nENABLE_SENSITIVE_DATA=true\n# OpenTelemetry instrumentations\nOTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY',
  ],
} as const;

function detectFramework(attributes: Attributes): keyof typeof HINTS {
  const hasKeyPrefix = (prefix: string): boolean => Object.keys(attributes).some((key) => key.startsWith(prefix));
  if (hasKeyPrefix('koog.')) return 'koog';
  return hasKeyPrefix('spanloom.') || Object.values(attributes).some(isHidden) ? 'spanloom' : 'other';
}

export function HiddenContent({ attributes }: { attributes: Attributes }): ReactNode {
  const [hint, code] = HINTS[detectFramework(attributes)];
  return (
    <div className="hidden-content" role="note">
      <h3>
        <EyeOff /> Content is hidden
      </h3>
      <p>{hint}</p>
      <pre className="data">{code}</pre>
    </div>
  );
}
