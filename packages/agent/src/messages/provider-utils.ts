type ProviderUtils = typeof import('@ai-sdk/provider-utils');

let loading: Promise<ProviderUtils> | undefined;

/** The AI SDK's utilities are loaded at first use, because they import zod, which is slow to load and adds a global. */
export function loadProviderUtils(): Promise<ProviderUtils> {
  return (loading ??= import('@ai-sdk/provider-utils'));
}
