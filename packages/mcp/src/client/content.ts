import type { CallToolResult, ContentBlock, PromptMessage } from '@modelcontextprotocol/client';
import { toolContent, ToolError, type MessageInput } from '@spanloom/agent';

type Part = Parameters<typeof toolContent>[0][number];

/** The media types that every provider accepts in a tool result. Any other would fail the model call and the run. */
const PORTABLE_MEDIA_TYPES = /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/;

const toTextPart = (value: string): Part => ({ type: 'text', text: value });

function toPart(block: ContentBlock): Part {
  if (block.type === 'text') return toTextPart(block.text);
  if (block.type === 'resource_link') return toTextPart(JSON.stringify(block));
  if (block.type !== 'resource') return toFilePart(block.data, block.mimeType);
  const { resource } = block;
  return 'text' in resource ? toTextPart(resource.text) : toFilePart(resource.blob, resource.mimeType);
}

function toFilePart(base64: string, mediaType = 'application/octet-stream'): Part {
  if (PORTABLE_MEDIA_TYPES.test(mediaType)) return { type: 'file', data: { type: 'data', data: base64 }, mediaType };
  const bytes = Buffer.from(base64, 'base64');
  const isText = /^text\/|[/+](json|xml)\b/.test(mediaType);
  return toTextPart(isText ? bytes.toString() : `[${mediaType}, ${bytes.length} bytes, not shown]`);
}

const joinText = (parts: readonly Part[]): string =>
  parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');

/** Returns `result`, or throws a `ToolError` if it has `isError`. */
export function throwIfToolError(result: CallToolResult): CallToolResult {
  if (!result.isError) return result;
  const { content, structuredContent } = result;
  const message =
    joinText(content.map(toPart)) || (structuredContent !== undefined && JSON.stringify(structuredContent));
  throw new ToolError(message || 'The tool failed without an error message.');
}

/** Converts an MCP result to the tool output that a model receives. */
export function toModelOutput({ content, structuredContent }: CallToolResult): unknown {
  const parts = content.map(toPart);
  if (structuredContent === undefined) return mergeParts(parts);
  // MCP recommends that servers repeat `structuredContent` as text. Omit that duplicate.
  const json = JSON.stringify(structuredContent);
  const otherParts = parts.filter((part) => part.type !== 'text' || minifyJson(part.text) !== json);
  return otherParts.length === 0 ? structuredContent : mergeParts([...otherParts, toTextPart(json)]);
}

/** Like `toModelOutput`, for a result that is invalid against the tool's `outputSchema`. It must not look like a failure. */
export function toUncheckedModelOutput({ content, structuredContent }: CallToolResult): unknown {
  const note = 'The tool ran, so do not call it again. Its result is not in the format that it declares.';
  const parts =
    content.length > 0 || structuredContent === undefined
      ? content.map(toPart)
      : [toTextPart(JSON.stringify(structuredContent))];
  return mergeParts([...parts, toTextPart(note)]);
}

function mergeParts(parts: readonly Part[]): unknown {
  return parts.every(({ type }) => type === 'text') ? joinText(parts) : toolContent(parts);
}

function minifyJson(maybeJson: string): string | undefined {
  try {
    return JSON.stringify(JSON.parse(maybeJson));
  } catch {
    return undefined;
  }
}

export function toAgentInput(messages: readonly PromptMessage[]): MessageInput[] {
  return messages.map(({ role, content }) => ({ role, content: [toPart(content)] }));
}
