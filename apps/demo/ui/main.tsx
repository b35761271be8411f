import { SquarePen } from 'lucide-react';
import { createRoot } from 'react-dom/client';
import { Conversation } from './conversation.tsx';
import { openChat } from './open-chat.ts';

// The chat's id is in the URL, so that a reload or a second tab shows the same chat.
const chatId = new URLSearchParams(location.search).get('chat') || crypto.randomUUID();
history.replaceState(null, '', `?chat=${encodeURIComponent(chatId)}`);

const root = createRoot(document.getElementById('root')!);
const render = (content: React.ReactNode): void =>
  root.render(
    <>
      <header>
        <img src="/icon.svg" alt="" width={28} height={28} />
        <h1>Tea shop support</h1>
        <a className="button" href="/">
          <SquarePen size={15} /> New chat
        </a>
      </header>
      {content}
    </>,
  );

try {
  const [chat, settings] = await Promise.all([openChat(chatId), fetch('/api/settings')]);
  const { studioUrl } = (await settings.json()) as { studioUrl?: string };
  render(<Conversation chat={chat} studioUrl={studioUrl} />);
} catch (error) {
  render(
    <main>
      <p className="notice" role="alert">
        This chat could not be opened ({(error as Error).message})
      </p>
    </main>,
  );
}
