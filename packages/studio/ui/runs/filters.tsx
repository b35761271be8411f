import { Search, X } from 'lucide-react';
import { useRef, type ChangeEventHandler, type ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { RUN_OUTCOMES } from '../../src/trace/types.ts';
import { STATE_STYLES } from '../shell/badges.tsx';
import { useKeys } from '../shell/use-keys.ts';

type FilterControl = HTMLInputElement | HTMLSelectElement;

interface Props {
  names: string[];
  scoreNames: string[];
  onLeave: () => void;
}

export function Filters({ names, scoreNames, onLeave }: Props): ReactNode {
  const [parameters, setParameters] = useSearchParams();
  const searchInput = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => searchInput.current?.select() });
  const getFilter = (name: string): string => parameters.get(name) ?? '';
  function setFilter(name: string, value: string): void {
    const next = new URLSearchParams(parameters);
    if (value) next.set(name, value);
    else next.delete(name);
    setParameters(next, { replace: true });
  }
  const bindFilter = (name: string): { value: string; onChange: ChangeEventHandler<FilterControl> } => ({
    value: getFilter(name),
    onChange: (event) => setFilter(name, event.currentTarget.value),
  });

  return (
    <search className="filters">
      <label className="search">
        <Search />
        <input
          ref={searchInput}
          type="search"
          aria-label="Search runs"
          placeholder="Search steps, sessions, errors, content"
          {...bindFilter('q')}
          onKeyDown={({ key }) => (key === 'ArrowDown' || key === 'Enter') && onLeave()}
        />
        <kbd>/</kbd>
      </label>
      <select aria-label="Workflow" {...bindFilter('workflow')}>
        <option value="">All workflows</option>
        {[...new Set([...names, getFilter('workflow')])].filter(Boolean).map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
      <select aria-label="Outcome" {...bindFilter('outcome')}>
        <option value="">Any outcome</option>
        {RUN_OUTCOMES.map((outcome) => (
          <option key={outcome} value={outcome}>
            {STATE_STYLES[outcome].label}
          </option>
        ))}
      </select>
      <ScoreFilter names={scoreNames} filter={getFilter('score')} onChange={(filter) => setFilter('score', filter)} />
      {getFilter('session') && (
        <button className="button" aria-pressed title={getFilter('session')} onClick={() => setFilter('session', '')}>
          Session {getFilter('session')} <X />
        </button>
      )}
    </search>
  );
}

interface ScoreFilterProps {
  names: string[];
  /** A score's name, followed by an optional comparison. */
  filter: string;
  onChange: (filter: string) => void;
}

function ScoreFilter({ names, filter, onChange }: ScoreFilterProps): ReactNode {
  if (names.length === 0 && !filter) return null;
  const [, name = '', comparison = ''] = /^([^<>=!]*)(.*)$/s.exec(filter) ?? [];
  // A value alone means equality.
  const toComparison = (text: string): string => (text === '' || /^[<>!]/.test(text) ? text : `=${text}`);
  return (
    <>
      <select aria-label="Score" value={name} onChange={({ target }) => onChange(target.value)}>
        <option value="">Any score</option>
        {[...new Set([...names, name])].filter(Boolean).map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
      {name && (
        <input
          className="score-value"
          aria-label="Score value"
          placeholder="true, <0.5, label"
          value={comparison.replace(/^=/, '')}
          onChange={({ target }) => onChange(name + toComparison(target.value))}
        />
      )}
    </>
  );
}
