import type { IncomingMessage } from 'node:http';
import { HttpError } from '../http-error.ts';

// Stricter than `isLoopback`, which accepts `*.localhost` and all of 127.0.0.0/8. Any port is allowed, for forwarding.
const ALLOWED_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i;

export const SECURITY_HEADERS: ReadonlyMap<string, string> = new Map([
  ['content-security-policy', "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"],
  ['cross-origin-resource-policy', 'same-origin'],
  ['referrer-policy', 'same-origin'],
  ['x-content-type-options', 'nosniff'],
]);

/**
 * Rejects requests from other sites: an unknown `Host` indicates DNS rebinding, and another `Origin` a cross-site
 * script.
 */
export function checkHostAndOrigin({ headers: { host = '', origin } }: IncomingMessage): void {
  if (!ALLOWED_HOST.test(host)) throw new HttpError(403, 'The Host header must be localhost, 127.0.0.1 or [::1].');
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new HttpError(403, 'Cross-origin requests are not allowed.');
  }
}
