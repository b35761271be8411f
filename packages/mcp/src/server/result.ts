import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';
import type { ToolOutput, ToolResult } from '@spanloom/agent';

type Part = Extract<ToolOutput, { type: 'content' }>['value'][number];

const toTextBlock = (value: string): ContentBlock => ({ type: 'text', text: value });

/** The client receives what a model would receive, so a thrown error's message is sent only if it is `safeToShow`. */
export function toCallResult({ output, isError }: Pick<ToolResult, 'output' | 'isError'>): CallToolResult {
  return { ...toResultContent(output), ...(isError && { isError }) };
}

function toResultContent(output: ToolOutput): CallToolResult {
  switch (output.type) {
    case 'text':
    case 'error-text':
      return { content: [toTextBlock(output.value)] };
    case 'execution-denied':
      return { content: [toTextBlock(output.reason ?? 'The call was not approved.')] };
    case 'content':
      return { content: output.value.map(toContentBlock) };
    default: {
      const { value } = output;
      const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
      return { content: [toTextBlock(JSON.stringify(value))], ...(isRecord && { structuredContent: value }) };
    }
  }
}

function toContentBlock(part: Part): ContentBlock {
  if (part.type === 'text') return toTextBlock(part.text);
  if (part.type === 'custom') return toTextBlock('');
  const { data: file, mediaType: mimeType, filename: name = 'file' } = part;
  if (file.type === 'text') return toTextBlock(file.text);
  if (file.type === 'reference') return toTextBlock(JSON.stringify(file.reference));
  if (file.type === 'url') return { type: 'resource_link', uri: String(file.url), name, mimeType };
  const data = typeof file.data === 'string' ? file.data : Buffer.from(file.data).toString('base64');
  const [kind] = mimeType.split('/');
  if (kind === 'image' || kind === 'audio') return { type: kind, data, mimeType };
  return { type: 'resource', resource: { uri: `attachment:${encodeURIComponent(name)}`, mimeType, blob: data } };
}
