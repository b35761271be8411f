import { errorMessage } from '@spanloom/sink';
import { printParseErrorCode, visit } from 'jsonc-parser';

/** One JSON value in a file. */
export interface JsonDocument {
  text: string;
  /** The number of its first line, from 1. */
  line: number;
}

/** The start of a request that is written on one line. */
const COMPACT_REQUEST = /^\s*\{\s*"(?:resource(?:Spans|Logs|Metrics)|batches|trace|result)"/;

/** Splits a file into its documents: JSON Lines, or indented documents that follow each other. */
export function splitDocuments(text: string): JsonDocument[] {
  const lines = text.split(/\r\n?|\n/);
  const isArray = /^\s*\[/.test(text);
  const isJsonLines = !isArray && lines.some((line) => COMPACT_REQUEST.test(line) && line.trimEnd().endsWith('}'));
  const documents: { lines: string[]; line: number }[] = [];
  let isClosed = true;
  for (const [index, line] of lines.entries()) {
    if (isClosed && line.trim()) documents.push({ lines: [], line: index + 1 });
    documents.at(-1)?.lines.push(line);
    if (line.trim())
      isClosed = isJsonLines || (!isArray && line.trimEnd() === '}' && !lines[index + 1]?.match(/^\s*[\]}]/));
  }
  return documents.map((document) => ({ text: document.lines.join('\n'), line: document.line }));
}

/** Returns the document's value, or a message with the line of its first syntax error. */
export function parseDocument({ text, line: firstLine }: JsonDocument): { value?: unknown; error?: string } {
  try {
    return { value: JSON.parse(text) };
  } catch (cause) {
    // V8 gives no position for most syntax errors.
    const { line, problem } = locateSyntaxError(text.trimEnd(), firstLine) ?? {
      line: firstLine,
      problem: errorMessage(cause),
    };
    return { error: `Line ${line}: Malformed JSON: ${problem}.` };
  }
}

function locateSyntaxError(text: string, firstLine: number): { line: number; problem: string } | undefined {
  let found: { line: number; problem: string } | undefined;
  const getLine = (offset: number): number => firstLine + text.slice(0, offset).split('\n').length - 1;
  function onError(code: number, offset: number, length: number, _line: number, column: number): never {
    const name = printParseErrorCode(code);
    const previous = text.slice(0, offset).trimEnd();
    if (name === 'CommaExpected') {
      // The comma belongs after the previous token, which is usually on the previous line.
      found = { line: getLine(previous.length), problem: 'a comma is missing' };
      if (found.line < getLine(offset)) found.problem += ` before line ${getLine(offset)}`;
    } else if (/^[\]}]/.test(text.slice(offset)) && previous.endsWith(',')) {
      found = { line: getLine(previous.length), problem: 'there is a comma after the last item' };
    } else if (offset + length >= text.length && name !== 'InvalidSymbol' && name !== 'EndOfFileExpected') {
      found = { line: getLine(offset), problem: 'it ends too early, so it may have been truncated' };
    } else {
      const problem = name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
      found = { line: getLine(offset), problem: `${problem} at column ${column + 1}` };
    }
    throw new SyntaxError(found.problem);
  }
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // Throwing stops the scan at the first error.
  }
  return found;
}
