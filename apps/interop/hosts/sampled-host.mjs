// The host samples 10% of its requests, and each request starts a run.
import { TraceIdRatioBasedSampler } from '@opentelemetry/sdk-trace-base';
import { createTelemetry } from '@spanloom/node';
import { weave } from '@spanloom/weave';
import { createDesk, pauseAndResume } from './desk.mjs';
import { startNodeSdk } from './tracers.mjs';

const { requests, urls } = JSON.parse(process.argv[2]);

const host = startNodeSdk(urls.other, { sampler: new TraceIdRatioBasedSampler(0.1) });
const telemetry = createTelemetry({ to: [weave({ url: urls.spanloom, apiKey: 'key', project: 'team/desk' })] });
const flow = createDesk(() => 'found');
for (let count = 0; count < requests; count++) await host.withSpan('handler', () => pauseAndResume(flow, telemetry));
await Promise.all([telemetry.shutdown(), host.flush()]);
