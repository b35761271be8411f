// Utilities that Spanloom's packages share. This subpath is internal, and may change in any minor version.
export { onAbort, raceSignal } from './util/abort.ts';
export { isLoopback, parseRetryAfter } from './util/http.ts';
export { DESTINATION_OPTION_RULES, is, type Rule } from './util/option-rules.ts';
export { checkOption, checkOptions, createOptionError, type OptionRules } from './util/options.ts';
export { createSharedStorage } from './util/shared-storage.ts';
export { getDefaultSink, isTerminating, markTerminating, setDefaultSink } from './process-state.ts';
export { escapeForTerminal, logWarning } from './util/terminal.ts';
export { createContent, formatIssues, isDeepEqual } from './util/values.ts';
