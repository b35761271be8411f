import type { ReactNode } from 'react';
import { formatTime } from '../../src/format.ts';
import type { Score } from '../../src/trace/types.ts';
import { ScoreTag } from '../shell/badges.tsx';
import { Section, TruncatedText } from './content.tsx';

export function Scores({ scores }: { scores: readonly Score[] }): ReactNode {
  if (scores.length === 0) return null;
  return (
    <Section title="Scores">
      <ul className="scores">
        {scores.map(({ name, value, comment, time }, index) => (
          <li key={index}>
            <ScoreTag name={name} value={value} />
            <time className="muted">{formatTime(time)}</time>
            {comment && (
              <p>
                <TruncatedText text={comment} />
              </p>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
