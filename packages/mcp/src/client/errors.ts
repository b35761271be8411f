import {
  INVALID_PARAMS,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SseError,
  UnauthorizedError,
  UrlElicitationRequiredError,
} from '@modelcontextprotocol/client';
import { ToolError } from '@spanloom/agent';
import { errorMessage, errorType, isSpanloomError, SpanloomError } from '@spanloom/sink';
import { MAX_MESSAGE_BYTES } from '../limits.ts';
import type { Endpoint } from './endpoint.ts';

const STATUS_HINTS: Readonly<Record<number, string>> = {
  401: 'Check the credentials in "headers" or the URL.',
  403: 'Check that the credentials allow this.',
  404: `Check the URL's path, and whether the server needs transport: 'sse'.`,
  405: `Check whether the server needs transport: 'sse'.`,
  413: "The request exceeds the server's size limit.",
};

export function createConnectionLostError({ label, isProcess }: Endpoint): SpanloomError {
  const reason = isProcess
    ? 'exited before it responded. Check its stderr.'
    : 'closed the connection before it responded.';
  return new SpanloomError('mcp_connection_lost', `${label} ${reason} The request may have been executed.`);
}

export function createTooLargeError({ label }: Endpoint): SpanloomError {
  const message = `${label} sent a message larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MiB, and was terminated. Request less data.`;
  return new SpanloomError('mcp_too_large', message);
}

export function createMaxTimeoutError({ label }: Endpoint, maxTimeout: number): SpanloomError {
  const message = `${label} did not finish within ${maxTimeout} ms. The request may have been executed. Increase "maxTimeout".`;
  return new SpanloomError('timeout', message);
}

/** Only a user can open the page, so a model must be able to pass on its address. */
function describeElicitations({ elicitations }: UrlElicitationRequiredError): string {
  const pages = [elicitations]
    .flat()
    .map((page: Partial<(typeof elicitations)[number]> | null) => `${page?.message}: ${page?.url}`);
  return `The tool did not run. The user must first open this in a browser:\n${pages.join('\n')}`;
}

function getHttpStatus(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  if (error instanceof SseError) return error.code === 200 ? undefined : error.code;
  if (error instanceof UnauthorizedError) return 401;
  // The SSE transport reports the status of a failed POST only in the error message.
  const status = error instanceof ProtocolError ? null : /^Error POSTing.*?\(HTTP (\d{3})\)/.exec(errorMessage(error));
  return status ? Number(status[1]) : undefined;
}

/**
 * True if the server rejected the session id, and so did not process the request. MCP specifies 404. Many servers use
 * 400.
 */
export function isSessionExpired(error: unknown): boolean {
  const status = getHttpStatus(error);
  return status === 404 || (status === 400 && /session/i.test(errorMessage(error)));
}

/** Converts an SDK error. The result has no `cause`, because SDK errors contain URLs, arguments and response bodies. */
export function toSpanloomError(error: unknown, endpoint: Endpoint, timeout: number): SpanloomError {
  const { label } = endpoint;
  if (isSpanloomError(error)) return error;
  if (error instanceof UrlElicitationRequiredError) {
    const message = `${endpoint.redactSecrets(error.message)}\n${describeElicitations(error)}`;
    return new ToolError(message, { code: String(error.code) });
  }
  if (error instanceof ProtocolError) {
    const message = `${label} responded with error ${error.code}: ${endpoint.redactSecrets(error.message)}`;
    const code = String(error.code);
    // A model can correct invalid arguments, so it receives this message. Other errors may expose server internals.
    return error.code === INVALID_PARAMS
      ? new ToolError(message, { code })
      : new SpanloomError(code, message, { quotesData: true });
  }
  const status = getHttpStatus(error);
  if (status !== undefined) {
    const hint = STATUS_HINTS[status] ?? 'Check its log.';
    return new SpanloomError(String(status), `${label} responded with HTTP ${status}. ${hint}`);
  }
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
    return new SpanloomError('timeout', `${label} did not respond within ${timeout} ms. Increase "timeout".`);
  }
  if (error instanceof SdkError && [SdkErrorCode.ConnectionClosed, SdkErrorCode.NotConnected].includes(error.code)) {
    return createConnectionLostError(endpoint);
  }
  const message = `${label} failed (${errorType(error)}). Check that it supports MCP on this transport.`;
  return toNetworkError(error, endpoint) ?? new SpanloomError('mcp_failed', message);
}

function toNetworkError(error: unknown, endpoint: Endpoint): SpanloomError | undefined {
  const code = getSystemCode(error);
  if (code === undefined) return undefined;
  if (['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'].includes(code)) return createConnectionLostError(endpoint);
  const reason = endpoint.isProcess
    ? `could not be started (${code}). Check "command" and "cwd", and put arguments in "args".`
    : `could not be reached (${code}). Check the URL, and that it is running.`;
  return new SpanloomError('mcp_unreachable', `${endpoint.label} ${reason}`);
}

function getSystemCode(error: unknown): string | undefined {
  if (error instanceof SseError) return /\bE[A-Z_]{4,}\b/.exec(error.message)?.[0];
  if (!(error instanceof Error)) return undefined;
  const ownCode = !(error instanceof SdkError) && 'code' in error ? errorType(error) : undefined;
  return getSystemCode(error.cause) ?? ownCode;
}
