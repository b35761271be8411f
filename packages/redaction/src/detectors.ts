import { isCardNumber, isIban } from './checksums.ts';
import type { Detector } from './finding.ts';
import { measureApiKey, measureEmailDomain } from './lookalikes.ts';

// Each pattern has a bounded length, or can start only once in a run of its own characters. So a scan is linear.

interface Pattern {
  readonly kind: string;
  /** Global. If it has a group, that is the start of the secret, captured by a lookbehind. */
  readonly pattern: RegExp;
  /** Matches every text that `pattern` matches, and is much faster to test than a lookbehind. */
  readonly prefilter?: RegExp;
  /** Returns the index at which the secret starts, if `match` begins with its label. */
  readonly getStart?: (match: string) => number;
  /** Returns the index in `match` at which the secret ends, or 0 for a false positive. */
  readonly getLength?: (match: string) => number;
}

function createDetector({ kind, pattern, prefilter, getStart, getLength }: Pattern): Detector {
  const mask = `[REDACTED:${kind}]`;
  return (text, findings) => {
    if (prefilter?.test(text) === false) return;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const length = getLength ? getLength(match[0]) : match[0].length;
      const start = match.index + (getStart ? getStart(match[0]) : -(match[1]?.length ?? 0));
      if (length > 0) findings.push({ start, end: match.index + length, mask });
      pattern.lastIndex = match.index + Math.max(1, length);
    }
  };
}

/** Creates a `getLength` for a number that is written in groups, whose last groups may belong to the following text. */
function measureValidPrefix(isValid: (compact: string) => boolean): (match: string) => number {
  return (match) => {
    const groups = match.split(/[\W_]+/);
    while (groups.length > 0 && !isValid(groups.join(''))) groups.pop();
    return groups.reduce((end, group) => match.indexOf(group, end) + group.length, 0);
  };
}

/** An amount, a time zone before a year, or a date. */
const NOT_A_PHONE = /^\+?\d+\.\d+$|^\+\d{1,9}$|^\+\d{4} \d{4}$|^\d{4}-\d\d-\d\d$|^\d\d?([./-])\d\d?\1\d{2,4}\b/;

function measurePhoneNumber(minDigits: number): (match: string) => number {
  return (match) => (match.replace(/\D/g, '').length >= minDigits && !NOT_A_PHONE.test(match) ? match.length : 0);
}

const joinPatterns = (flags: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);

// Scripts that are written without spaces are excluded, or a match would extend over the whole sentence.
const LETTER = String.raw`a-zA-Z\u00c0-\u052f\u1e00-\u1eff`;
const USER_INFO = String.raw`[^\s/"<>]`;

const API_KEY = joinPatterns(
  '',
  /(?:sk|pk-lf|xai|pplx|glpat|nvapi|tvly|xapp|xox[a-z])-[\w-]{8,}/,
  /[sr]k_(?:live|test)_\w{8,}/,
  /(?:gh[oprsu]|github_pat|hf|npm|gsk|r8|whsec|wandb_v1|lsv2|shpat)_\w{20,}/,
  /A[KS]IA[A-Z\d]{16}/,
  /AIza[\w-]{30,}/,
  /(?:SG|ya29)\.[\w.-]{20,}/,
);

const PASSWORD_IN_SENTENCE = /pass(?:word|phrase|code) (?:is|was|changed|set|reset) /i;

const SECRET_PATTERNS: readonly Pattern[] = [
  {
    kind: 'email',
    pattern: new RegExp(
      String.raw`(?:@|%40)(?=[${LETTER}\d])(?<!://${USER_INFO}{1,256}@|(?<![\w.+-])git@)(?<=([${LETTER}\d_](?:[${LETTER}\d_.%+-]|\b'\b){0,127})(?:@|%40))` +
        String.raw`(?:[${LETTER}\d-]{1,63}\.){1,8}[${LETTER}]{2,24}`,
      'g',
    ),
    getLength: measureEmailDomain,
  },
  { kind: 'credentials', prefilter: /@/, pattern: new RegExp(`(?<=://)${USER_INFO}+(?=@)`, 'g') },
  { kind: 'key', pattern: new RegExp(String.raw`(?<![a-zA-Z\d])(?:${API_KEY.source})`, 'g'), getLength: measureApiKey },
  { kind: 'key', pattern: /-----BEGIN [A-Z ]{0,24}PRIVATE KEY[^]*?(?:-----END [A-Z ]{1,48}-----|$)/g },
  { kind: 'jwt', pattern: /(?<![\w-])eyJ[\w-]{6,}\.[\w.-]*[\w-]/g },
  {
    kind: 'token',
    prefilter: /bearer/i,
    pattern: /(?<=\bbearer[ \t]{1,4})[\w.~+/-]{4,}=*/gi,
    getLength: (match) => (/^[A-Z]?[a-z]{1,15}\.?$/.test(match) ? 0 : match.length),
  },
  {
    kind: 'password',
    prefilter: PASSWORD_IN_SENTENCE,
    pattern: /(?<=\bpass(?:word|phrase|code) (?:is|was|is now|(?:changed|set|reset) to) )[^\s"\\]{4,}/gi,
    getLength: (match) => (/^[a-z'-]+\W?$/i.test(match) && !/^'.*'/.test(match) ? 0 : match.length),
  },
  {
    kind: 'password',
    prefilter: PASSWORD_IN_SENTENCE,
    pattern:
      /(?<=\bpass(?:word|phrase|code) (?:is|was|is now|(?:changed|set|reset) to) \\{0,15}")(?![,\]}])[^"\\\r\n]{1,128}(?=\\*")/gi,
  },
  {
    // With no separator or verb, only a value that has both letters and digits is taken for a password.
    kind: 'password',
    pattern:
      /\bpassword(?<!--password)[*_]{0,2}(?: - | |(?:\r?\n){1,2})(?!sha|pbkdf|argon|base64|utf|\()[^\s"\\<]{5,128}[^\s"\\<.,]/gi,
    getStart: (match) => match.search(/\S+$/),
    getLength: (match) => (/\s(?=\S*\d)(?=\S*[a-z])(?!\S*[=:/])\S+$/i.test(match) ? match.length : 0),
  },
  {
    kind: 'key',
    prefilter: /(?:key|token|secret) is /i,
    pattern: /(?<=\b(?:(?:api|access|secret|license) key|token|secret) is ["'`]?)[\w.~+/-]{7,}[\w=]/gi,
    getLength: (match) => (/\d/.test(match) && /[a-z]/i.test(match) ? match.length : 0),
  },
];

/** Between the groups of a number: one or two spaces, or a punctuation mark that may have spaces around it. */
const GAP = String.raw`(?: ?[./_·-] ?|\s{1,2})`;
/** What joins a label to its number in a sentence. */
const AFTER_LABEL = String.raw`(?: ?(?:number|no\.?|code|#))?(?: is| was| at| on)?[*.:,]{0,3} ?[*\x60"'(]{0,2}`;

const NUMBER_PATTERNS: readonly Pattern[] = [
  {
    kind: 'card',
    pattern: new RegExp(
      String.raw`\b(?<!\d\.)[2-6](?:\d{3}(?:\d{10,15}|(?:${GAP}\d{4}){2}${GAP}\d{3,4}(?:${GAP}\d{3})?|${GAP}\d{6}${GAP}\d{4,5}|\d{4} \d{8})|(?<!\d .)(?: \d){13,15}(?! \d))\b`,
      'g',
    ),
    getLength: measureValidPrefix(isCardNumber),
  },
  {
    kind: 'iban',
    pattern: new RegExp(
      String.raw`\b[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?:${GAP}[A-Z\d]{4}){2,7}(?:${GAP}[A-Z\d]{1,3})?)\b`,
      'gi',
    ),
    // One hexadecimal id in 97 would pass the checksum.
    getLength: measureValidPrefix((compact) => !/^[a-f\d]+$/.test(compact) && isIban(compact)),
  },
  {
    kind: 'ssn',
    prefilter: /\d-\d\d-\d{4}/,
    pattern:
      /\b(?!000|666)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?!\w|-\w)(?<!(?:\w[./-]|#|\b(?:order|invoice|part|sku|item|case|ticket|ref|reference|serial)(?: number| no\.?| id)?:? ).{11})/gi,
  },
  {
    kind: 'ssn',
    prefilter: /\bss[n#]|social sec|\bitin/i,
    pattern: new RegExp(
      String.raw`\d(?<=\b(?:ssn|ss#|social security|itin)${AFTER_LABEL}.)\d\d${GAP}?\d\d${GAP}?\d{4}\b`,
      'gi',
    ),
  },
  {
    kind: 'code',
    prefilter: /\b(?:pin|cv[vc]|otp)|(?:security|verification) code/i,
    pattern: new RegExp(
      String.raw`\d(?<=\b(?:(?:pin|otp|(?:security|verification) code)(?: number| code)? (?:is|was) |cv[vc]2? (?:is |was )?).)\d{2,7}\b`,
      'gi',
    ),
  },
  {
    kind: 'phone',
    pattern: /(?<!\w)\+[1-9](?:(?:[ ().-]{0,2}|\)? - \(?)\d){7,14}(?!\d)/g,
    getLength: measurePhoneNumber(8),
  },
  {
    kind: 'phone',
    pattern: new RegExp(
      String.raw`(?<![\w#]|\w[./-])(?:${
        joinPatterns(
          '',
          /(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}/,
          // Looser separators also occur in arithmetic, so the area code and the exchange must be valid.
          /(?:1[ .-]?)?(?:\([2-9]\d\d\) ?[./-]? ?[2-9]\d\d ?[.-]? ?|[2-9]\d\d(?:\/| - )[2-9]\d\d(?:-| - ))\d{4}/,
          /00[1-9]\d{0,2}[ -](?:\(0\) ?)?\d{1,4}(?:[ -]\d{2,8}){1,4}/,
          /(?:\(0\d{1,4}\)[ -]?|0[1-9]\d{0,3}[ .-])\d{2,8}(?:[ .-]\d{2,4}){0,3}/,
        ).source
      })(?!(?!x\d|ext)\w|[:-]\d)`,
      'g',
    ),
    getLength: measurePhoneNumber(10),
  },
  {
    // Bare digits could be any id, unless a label precedes them.
    kind: 'phone',
    prefilter: /phone|mobile|cell|tel|fax|whatsapp| me |my number/i,
    pattern: new RegExp(
      String.raw`[\d(](?<=\b(?:(?:tele|cell)?phone|mobile|cell|tel|fax|whatsapp|(?:call|text|reach) me|my number)${AFTER_LABEL}[ :#*\x60"'(].)(?:[ ().-]{0,2}\d){6,14}`,
      'gi',
    ),
    getLength: measurePhoneNumber(7),
  },
];

const secretDetectors = SECRET_PATTERNS.map(createDetector);
const numberDetectors = NUMBER_PATTERNS.map(createDetector);

/** Finds the secrets that are recognisable by their format. */
export const findPatterns: Detector = (text, findings) => {
  for (const detect of secretDetectors) detect(text, findings);
  if (/\d ?\d/.test(text)) for (const detect of numberDetectors) detect(text, findings);
};
