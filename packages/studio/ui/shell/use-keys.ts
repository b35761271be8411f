import { useEffect, useEffectEvent } from 'react';

/** Registers single-key shortcuts for the page. They are ignored while the user types in a text field. */
export function useKeys(actions: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type !== 'checkbox';
    const action = actions[event.key];
    if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}

/** Returns the cursor's new index after `key`, or `undefined` if it is not a navigation key or the list is empty. */
export function moveCursor(key: string, index: number, length: number): number | undefined {
  const offsetsByKey: Record<string, number> = {
    ArrowDown: 1,
    j: 1,
    ArrowUp: -1,
    k: -1,
    PageDown: 15,
    PageUp: -15,
    Home: -Infinity,
    End: Infinity,
  };
  const offset = offsetsByKey[key];
  return offset === undefined || length === 0 ? undefined : Math.max(0, Math.min(length - 1, index + offset));
}
