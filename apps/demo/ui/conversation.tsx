import { useChat, type Chat } from '@ai-sdk/react';
import type { ChatMessage } from '@spanloom/chat';
import { isToolUIPart } from 'ai';
import type { ReactNode } from 'react';
import { Composer } from './composer.tsx';
import { stopReply } from './open-chat.ts';
import { ReplyActions } from './reply-actions.tsx';
import { ToolCall } from './tool-call.tsx';

const SUGGESTIONS = ['Where is order A1001?', 'Order A1002 arrived cracked. Please refund it.', 'I forgot my password'];

interface ConversationProps {
  readonly chat: Chat<ChatMessage>;
  readonly studioUrl: string | undefined;
}

export function Conversation({ chat, studioUrl }: ConversationProps): ReactNode {
  const { messages, status, error, sendMessage, regenerate, addToolApprovalResponse } = useChat({ chat });
  const isBusy = status === 'submitted' || status === 'streaming';
  const lastMessage = messages.at(-1);
  const errorText = error?.message ?? lastMessage?.metadata?.error;
  const isWriting = lastMessage?.role === 'assistant' && lastMessage.parts.at(-1)?.type === 'text';
  const send = (text: string): void => void sendMessage({ text });

  function renderMessage(message: ChatMessage): ReactNode {
    const { id, role, parts, metadata } = message;
    const isLast = message === lastMessage;
    const awaitsApproval = parts.some((part) => isToolUIPart(part) && part.state === 'approval-requested');
    const hasEnded = role === 'assistant' && !awaitsApproval && !(isLast && (isBusy || errorText));
    return (
      <article key={id} className={role} aria-label={role === 'user' ? 'You' : 'Support'}>
        {parts.map((part, index) => {
          if (part.type === 'text') return <p key={index}>{part.text}</p>;
          if (!isToolUIPart(part)) return null;
          return <ToolCall key={index} part={part} isOutdated={!isLast} onVerdict={addToolApprovalResponse} />;
        })}
        {hasEnded && (
          <ReplyActions {...metadata} studioUrl={studioUrl} onRegenerate={isLast ? regenerate : undefined} />
        )}
      </article>
    );
  }

  return (
    <>
      <main>
        <div className="messages" role="log" aria-busy={isBusy}>
          {messages.length === 0 && <Welcome onSend={send} />}
          {messages.map(renderMessage)}
          {isBusy && !isWriting && <div className="typing" />}
          {errorText && !isBusy && (
            <p className="notice" role="alert">
              <span>The reply failed ({errorText})</span>
              <button onClick={() => void regenerate()}>Try again</button>
            </p>
          )}
        </div>
      </main>
      <Composer isBusy={isBusy} onSend={send} onStop={() => void stopReply(chat.id)} />
    </>
  );
}

function Welcome({ onSend }: { readonly onSend: (text: string) => void }): ReactNode {
  return (
    <section className="welcome">
      <h2>How can we help?</h2>
      <p>The shop knows the orders A1001 to A1004. Reload at any time: the chat is on the server.</p>
      {SUGGESTIONS.map((text) => (
        <button key={text} onClick={() => onSend(text)}>
          {text}
        </button>
      ))}
    </section>
  );
}
