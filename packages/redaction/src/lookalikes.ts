// Rejects the file names, package names and model names that have the format of an address or a key.
import { isWord } from './words.ts';

/** File extensions that are not top-level domains. */
const FILE_EXTENSIONS =
  /(?:\.(?:png|jpe?g|gif|svg|webp|avif|heic|ico|bmp|tiff?|psd|pdf|mp|webm|wav|[cm]?jsx?|tsx?|json|s?css|html?|xml|ya?ml|toml|txt|csv|log|eml|min|woff|ttf|tgz|tar|gz|whl|jar|patch|lock|service|socket|timer))+$/i;
/** An image's scale or a package's version, as in `@2x.mov` and `@1.2.3-beta.final`. */
const SCALE_OR_VERSION = /^(?:\d(?:\.\d+)?x\.(?:mov|zip)$|v?\d+\.\d+\.\d+(?:-|\.[a-z]+$))/i;
const DOMAIN_END = /\.[^\d.-]{2,}$/;

/** Returns the length of the address's end in `match`, which starts at `@` or `%40`, or 0 if it is not an address. */
export function measureEmailDomain(match: string): number {
  const address = match.replace(FILE_EXTENSIONS, '');
  const domain = address.replace(/^(?:@|%40)/, '');
  return DOMAIN_END.test(domain) && !SCALE_OR_VERSION.test(domain) ? address.length : 0;
}

/** The prefixes of keys that also begin the names of packages, models and variables. */
const AMBIGUOUS_PREFIX =
  /^(?:sk-(?!(?:proj|ant|lf|or|live|test|svcacct|admin)-|.*(?:secret|key))|(?:xai|pplx|xapp)-|(?:hf|npm)_|SG\.)/;
const VERSION_OR_SIZE = /^(?:[a-z]{0,2}\d{1,2}[a-z]?|\d{1,4}|\dx\d{1,2}b|)$/i;
const MAX_NAME_LENGTH = 128;

/** Returns the length of `match`, or 0 if it is made of words, as `sk-learn-contrib` is. A key has a random part. */
export function measureApiKey(match: string): number {
  const prefix = match.length <= MAX_NAME_LENGTH && AMBIGUOUS_PREFIX.exec(match)?.[0];
  if (!prefix) return match.length;
  const parts = match.slice(prefix.length).split(/[-_.]/);
  const isName =
    parts.some((part) => part.length > 2 && isWord(part)) &&
    parts.every((part) => isWord(part) || VERSION_OR_SIZE.test(part));
  return isName ? 0 : match.length;
}
