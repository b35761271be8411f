import { datadog } from '@spanloom/datadog';
import { langfuse } from '@spanloom/langfuse';
import { createTelemetry, otlp, type Target } from '@spanloom/node';
import { weave } from '@spanloom/weave';
import type { RunOptions } from '@spanloom/workflow';
import type { Flush, Mode } from '../harness/protocol.ts';

const DESTINATIONS: Record<Exclude<Mode, 'off' | 'sdk3'>, (url: string) => Target[]> = {
  traced: (url) => [otlp({ url, signals: ['traces'] })],
  metrics: (url) => [otlp({ url })],
  redacted: (url) => [otlp({ url, content: 'redacted' })],
  full: (url) => [otlp({ url, content: 'full' })],
  vendors: (url) => [
    langfuse({ url, publicKey: 'pk-lf-bench', secretKey: 'sk-lf-bench', content: 'full' }),
    weave({ url, apiKey: 'bench', entity: 'bench', project: 'bench', content: 'redacted' }),
    datadog({ url, apiKey: 'bench' }),
  ],
};

export function createTracing(
  mode: keyof typeof DESTINATIONS,
  url: string,
): Pick<RunOptions, 'telemetry'> & { flush: Flush } {
  const telemetry = createTelemetry({ to: DESTINATIONS[mode](url), flushOnExit: false });
  return {
    telemetry,
    async flush() {
      const { delivered, dropped, pending } = await telemetry.flush({ timeout: 120_000 });
      return delivered + dropped + pending;
    },
  };
}
