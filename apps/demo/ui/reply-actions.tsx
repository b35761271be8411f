import type { ChatMetadata } from '@spanloom/chat';
import { ArrowUpRight, RotateCw, ThumbsDown, ThumbsUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';

interface ReplyActionsProps extends ChatMetadata {
  readonly studioUrl: string | undefined;
  readonly onRegenerate: (() => Promise<void>) | undefined;
}

export function ReplyActions({ runId, traceId, isStopped, studioUrl, onRegenerate }: ReplyActionsProps): ReactNode {
  // A score cannot be read back or withdrawn, so the browser remembers it.
  const storageKey = `vote:${runId}`;
  const [vote, setVote] = useState(() => localStorage.getItem(storageKey));

  async function sendVote(isHelpful: boolean): Promise<void> {
    setVote(String(isHelpful));
    const response = await fetch('/api/feedback', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ runId, isHelpful }),
    }).catch(() => undefined);
    if (response?.ok) localStorage.setItem(storageKey, String(isHelpful));
    else setVote(null);
  }

  const renderVoteButton = (isHelpful: boolean, label: string, icon: ReactNode): ReactNode => (
    <button
      aria-label={label}
      title={label}
      aria-pressed={vote === String(isHelpful)}
      disabled={vote !== null}
      onClick={() => void sendVote(isHelpful)}
    >
      {icon}
    </button>
  );

  return (
    <footer>
      {renderVoteButton(true, 'Helpful', <ThumbsUp size={15} />)}
      {renderVoteButton(false, 'Not helpful', <ThumbsDown size={15} />)}
      {onRegenerate && (
        <button aria-label="Regenerate" title="Regenerate" onClick={() => void onRegenerate()}>
          <RotateCw size={15} />
        </button>
      )}
      {studioUrl && traceId && (
        <a href={`${studioUrl}/runs/${traceId}`} target="_blank" rel="noreferrer">
          Trace <ArrowUpRight size={13} />
        </a>
      )}
      {isStopped && <span>Stopped</span>}
    </footer>
  );
}
