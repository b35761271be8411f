import { useEffect, useState } from 'react';

const DEBOUNCE_MS = 150;

/** Returns `value` after it has stopped changing. A search matches whole words, so a half-typed one would flash an empty list. */
export function useDebouncedValue<Value>(value: Value): Value {
  const [debounced, setDebounced] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(value), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return debounced;
}
