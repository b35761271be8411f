import { Attr } from './attributes.ts';

/** The placeholder for content that a destination's policy hides. */
export const HIDDEN = 'HIDDEN:non-empty';

/** The maximum size of an attribute value, in bytes of UTF-8. */
export const MAX_ATTRIBUTE_BYTES: number = 64 * 1024;

/** Content attributes that are omitted when hidden. All others are set to {@link HIDDEN}. */
export const ABSENT_WHEN_HIDDEN: ReadonlySet<string> = new Set([
  Attr.workflowInput,
  Attr.workflowOutput,
  Attr.executorInput,
  Attr.executorOutput,
  Attr.messageContent,
  Attr.stacktrace,
]);

/** Content attributes that are exported as plain text. All others are JSON. */
export const PLAIN_TEXT_CONTENT: ReadonlySet<string> = new Set([
  Attr.errorMessage,
  Attr.buildErrorMessage,
  Attr.stacktrace,
  Attr.requestedToolName,
  Attr.requestedTargetId,
  Attr.mcpResourceUri,
  Attr.scoreComment,
]);

/** Content attributes whose arrays lose their oldest items when they are truncated. */
export const NEWEST_LAST_CONTENT: ReadonlySet<string> = new Set([Attr.inputMessages, Attr.outputMessages]);
