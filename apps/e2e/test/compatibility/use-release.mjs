// Preloaded by the generators. Resolves their packages from RELEASE_CHECKOUT, a built checkout of a released version.
import { registerHooks } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

if (!process.env.RELEASE_CHECKOUT) throw new Error('Set RELEASE_CHECKOUT to a built checkout of a released version.');

const releaseUrl = pathToFileURL(resolve(process.env.RELEASE_CHECKOUT, 'apps/e2e/package.json')).href;
const directoryUrl = new URL('.', import.meta.url).href;

registerHooks({
  resolve(specifier, context, nextResolve) {
    const isRedirected = specifier.startsWith('@') && context.parentURL?.startsWith(directoryUrl);
    return nextResolve(specifier, isRedirected ? { ...context, parentURL: releaseUrl } : context);
  },
});

// Stack traces would put the paths of the generating machine into the samples.
Error.stackTraceLimit = 0;
