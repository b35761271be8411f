import { getOutputText, isErrorOutput, mapItems } from './parts.ts';
import type { Part, ToolOutput } from './types.ts';

/** Returns at most `maxLength` characters, including a marker, unless the marker would take more than half of them. */
export function truncateText(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const marker = `\n[truncated: the whole text has ${text.length} characters]`;
  const head = text.slice(0, Math.max(maxLength - marker.length, Math.ceil(maxLength / 2)));
  return head.replace(/[\ud800-\udbff]$/, '') + marker;
}

/** Limits the text of a tool's result. JSON that is too long becomes text, and files are kept. */
export function truncateOutput(output: ToolOutput, maxLength: number): ToolOutput {
  if (output.type === 'execution-denied') return output;
  if (output.type !== 'content') {
    // A number, a boolean or null is shorter than any marker.
    if (typeof output.value !== 'string' && typeof output.value !== 'object') return output;
    const text = getOutputText(output);
    if (text.length <= maxLength) return output;
    return { ...output, type: isErrorOutput(output) ? 'error-text' : 'text', value: truncateText(text, maxLength) };
  }
  let remaining = maxLength;
  const value = mapItems<Part>(output.value, (part) => {
    if (part.type !== 'text') return part;
    if (remaining < 0) return undefined;
    const text = truncateText(part.text, remaining);
    remaining -= part.text.length;
    return text === part.text ? part : { ...part, text };
  });
  return value === output.value ? output : ({ ...output, value } as ToolOutput);
}
