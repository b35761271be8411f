const MAX_ENTRIES = 4096;
const MAX_CHARACTERS = 1024 * 1024;
/** V8 hashes a longer string by its length alone. */
const MAX_TEXT_LENGTH = 16_383;

/**
 * Caches the recent results of the pure function `compute`: a conversation is masked again on every turn, and a message
 * in each span that contains it. The cache is held weakly, so that a full garbage collection frees the unmasked text.
 */
export function memoize(compute: (text: string) => string): (text: string) => string {
  let cacheRef: WeakRef<Map<string, string>> | undefined;
  let characterCount = 0;
  return (text) => {
    if (text.length > MAX_TEXT_LENGTH) return compute(text);
    let cache = cacheRef?.deref();
    const cached = cache?.get(text);
    if (cached !== undefined) return cached;

    if (!cache || cache.size >= MAX_ENTRIES || characterCount > MAX_CHARACTERS) {
      cacheRef = new WeakRef((cache = new Map()));
      characterCount = 0;
    }
    const result = compute(text);
    cache.set(text, result);
    characterCount += text.length;
    return result;
  };
}
