import { errorMessage } from '@spanloom/sink';
import { is } from '@spanloom/sink/util';
import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Node, ParseError } from 'jsonc-parser';
import { createLineError, type CaseRow } from './case.ts';

/** The first line of an array, or of a document that is indented or has comments. */
const DOCUMENT_START = /^\s*(?:\[|\/[/*]|\{\s*?\n|\{\s*"cases"\s*:\s*\[)/;

/** Parses JSON Lines, or one document. `text` has `\n` for every line ending. */
export function parseJson(text: string, path: string): CaseRow[] {
  const hasLinesExtension = /\.(jsonl|ndjson)$/i.test(path) && !text.trimStart().startsWith('[');
  return DOCUMENT_START.test(text) && !hasLinesExtension ? parseDocument(text, path) : parseLines(text, path);
}

/** Parses one JSON object from each line of `text` that is not blank. */
function parseLines(text: string, path: string): CaseRow[] {
  return text.split('\n').flatMap((lineText, index) => {
    if (lineText.trim() === '') return [];
    return toRow(parseValue(lineText, path, index + 1), path, index + 1);
  });
}

/**
 * Parses an array of cases, an object with such an array under `cases`, or one case. `JSON.parse` reports neither the
 * line of an element, nor that of every error.
 */
function parseDocument(text: string, path: string): CaseRow[] {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true })!;
  let line = 1;
  let scannedLength = 0;
  const advanceToLine = (offset: number): number => {
    for (; scannedLength < offset; scannedLength++) if (text[scannedLength] === '\n') line++;
    return line;
  };
  const [error] = errors;
  if (error)
    throw createLineError(path, advanceToLine(error.offset), `invalid JSON (${printParseErrorCode(error.error)})`);
  const content = findNodeAtLocation(root, ['cases']) ?? root;
  const nodes = content.type === 'array' ? content.children! : [root];
  return nodes.map((node) => toRow(toPlainValue(node), path, advanceToLine(node.offset)));
}

/** The parser's objects have no prototype, so they are not deeply equal to a target's output. */
const toPlainValue = (node: Node): unknown => structuredClone(getNodeValue(node));

function parseValue(text: string, path: string, line: number): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const detail = errorMessage(error).replace(/ \(line \d+ column \d+\)$/, '');
    throw createLineError(path, line, `expected one JSON object on each line (${detail})`);
  }
}

function toRow(value: unknown, path: string, line: number): CaseRow {
  if (!is.object.test(value)) throw createLineError(path, line, 'expected an object with an "input"');
  return { line, fields: Object.entries(value as object) };
}
