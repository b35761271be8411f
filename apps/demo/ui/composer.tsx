import { ArrowUp, Square } from 'lucide-react';
import { useState, type ReactNode, type SubmitEvent } from 'react';

interface ComposerProps {
  readonly isBusy: boolean;
  readonly onSend: (text: string) => void;
  readonly onStop: () => void;
}

export function Composer({ isBusy, onSend, onStop }: ComposerProps): ReactNode {
  const [text, setText] = useState('');
  const canSend = !isBusy && text.trim() !== '';

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!canSend) return;
    onSend(text);
    setText('');
  }

  return (
    <form onSubmit={submit}>
      <input
        aria-label="Message"
        placeholder="Ask about an order or a refund"
        autoComplete="off"
        autoFocus
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {isBusy ? (
        <button key="stop" type="button" className="primary" aria-label="Stop" onClick={onStop}>
          <Square size={13} fill="currentColor" />
        </button>
      ) : (
        <button key="send" className="primary" aria-label="Send" disabled={!canSend}>
          <ArrowUp size={18} />
        </button>
      )}
    </form>
  );
}
