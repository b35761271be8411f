import { CornerDownRight, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Message } from '../../src/trace/messages.ts';
import type { Value } from '../../src/trace/types.ts';
import { asRecord, asString, parseContent } from '../../src/trace/values.ts';
import { JsonView, TruncatedText } from './content.tsx';

/** Input messages are truncated to this length, so that the reply stays visible. */
const INPUT_PREVIEW_LENGTH = 160;

export function Conversation({ messages }: { messages: Message[] }): ReactNode {
  const calls = messages.flatMap(({ parts }) => parts.map(asRecord)).filter(({ type }) => type === 'tool_call');
  const toolNames = new Map(calls.map(({ id, name }) => [asString(id), asString(name)]));
  return (
    <ol className="conversation">
      {messages.map(({ role, parts, isReply }, index) => (
        <li key={index} data-role={role} data-reply={isReply || undefined}>
          <span className="role">
            {role}
            {isReply && ' · reply'}
          </span>
          {parts.map((part, partIndex) => (
            <Part
              key={partIndex}
              part={part}
              toolNames={toolNames}
              maxLength={isReply ? undefined : INPUT_PREVIEW_LENGTH}
            />
          ))}
        </li>
      ))}
    </ol>
  );
}

interface PartProps {
  part: Value;
  /** Tool names by tool call id. */
  toolNames: ReadonlyMap<string | undefined, string | undefined>;
  maxLength: number | undefined;
}

function Part({ part, toolNames, maxLength }: PartProps): ReactNode {
  const { type, content, name, arguments: input, response, result, ...rest } = asRecord(part);
  const text =
    asString(part) ?? (type === 'text' || type === 'reasoning' ? asString(content ?? rest['text']) : undefined);
  if (typeof parseContent(text) === 'object') return <JsonView value={text} maxLength={maxLength} />;
  if (text !== undefined)
    return (
      <p data-reasoning={type === 'reasoning' || undefined}>
        <TruncatedText text={text} maxLength={maxLength} />
      </p>
    );
  if (type === 'tool_call') {
    return (
      <div>
        <span className="call">
          <Wrench /> {asString(name)}
        </span>
        <JsonView value={input} />
      </div>
    );
  }
  if (type === 'tool_call_response') {
    return (
      <div>
        <span className="call">
          <CornerDownRight /> {toolNames.get(asString(rest['id'])) ?? asString(rest['id']) ?? 'result'}
        </span>
        <JsonView value={response ?? result} maxLength={maxLength} />
      </div>
    );
  }
  // An attachment is described but never loaded, because its URL is untrusted.
  return <JsonView value={type === 'blob' ? { type, ...rest } : part} />;
}
