import type { AgentInput, PartInput } from '@spanloom/agent';
import { isDataUIPart, type UIMessage } from 'ai';

/**
 * Returns what a client may say in a user message: text, files, data parts and metadata. Provider options and
 * references are dropped, because they would act with the server's provider account.
 */
export function sanitizeQuestion({ id, metadata, parts }: UIMessage): UIMessage {
  const keptParts = parts.flatMap((part): UIMessage['parts'] => {
    if (part.type === 'text') return [{ type: 'text', text: part.text }];
    if (part.type === 'file')
      return [{ type: 'file', mediaType: part.mediaType, filename: part.filename, url: part.url }];
    return isDataUIPart(part) ? [part] : [];
  });
  return { id, role: 'user', metadata, parts: keptParts };
}

/** A question that is only text becomes a string, which a custom strategy can take too. */
export function toAgentInput({ parts }: UIMessage): AgentInput {
  const content = parts.flatMap((part): PartInput[] => {
    if (part.type === 'file')
      return [{ type: 'file', mediaType: part.mediaType, filename: part.filename, data: part.url }];
    return part.type === 'text' ? [part] : [];
  });
  return content.length === 1 && content[0]!.type === 'text' ? content[0]!.text : { role: 'user', content };
}
