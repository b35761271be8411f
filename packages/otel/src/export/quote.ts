import { createMasker } from '@spanloom/redaction';
import { errorMessage, errorType } from '@spanloom/sink';
import { escapeForTerminal } from '@spanloom/sink/util';
import type { ExportError } from './transport.ts';

const MIN_SECRET_LENGTH = 4;

/** Quotes a receiver's or an exporter's message for a warning: truncated, masked, and without `secrets` or URL paths. */
export function quoteExternalText(text: string, secrets: readonly string[] = []): string {
  for (const secret of secrets) if (secret.length >= MIN_SECRET_LENGTH) text = text.replaceAll(secret, '***');
  const withoutPaths = text.slice(0, 2_000).replace(/(?<=:\/\/)(?:[^\s/@]*@)?([^\s/?#]*)\S*/g, '$1');
  return `"${escapeForTerminal((createMasker().text(withoutPaths) ?? '').trim(), 200)}"`;
}

/** Describes a failure of the application's exporter. */
export function toExportError(error: unknown, hint?: string): ExportError {
  const detail = error === undefined ? '' : ` with ${errorType(error)}: ${quoteExternalText(errorMessage(error))}`;
  return { code: 'export_failed', reason: `the exporter failed${detail}${hint ? `. ${hint}` : ''}` };
}
