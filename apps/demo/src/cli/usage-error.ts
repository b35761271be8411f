/** An error in the command line or an input file. It is printed without a stack trace. */
export class UsageError extends Error {}
