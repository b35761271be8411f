// Everything is imported on demand, so that a process's memory contains only its own implementation.
import { pathToFileURL } from 'node:url';
import type { RunOptions } from '@spanloom/workflow';
import type { WorkerConfig, Flush, Job } from '../harness/protocol.ts';
import { WORKLOADS, type Implementation, type Workload } from './workloads.ts';

export interface Work {
  readonly createJob: (size: number | undefined) => Job | Promise<Job>;
  readonly flush: Flush;
}

interface PeerModule {
  /** `settle` waits for spans that the peer ends after its run has returned. */
  open(isTraced: boolean): Promise<Implementation & { settle?(): Promise<void> }>;
}

const flushNothing: Flush = async () => 0;
const loadStockSdk = async (url: string): Promise<Flush> => (await import('./stock-sdk.ts')).registerStockSdk(url);

async function openPeer({ work, mode, url, tempDirectory, peerModule }: WorkerConfig): Promise<Work> {
  const flushSdk = mode === 'off' ? flushNothing : await loadStockSdk(url);
  const implementation = await ((await import(pathToFileURL(peerModule!).href)) as PeerModule).open(mode !== 'off');
  const flush: Flush = async () => {
    await implementation.settle?.();
    return flushSdk();
  };
  return { flush, createJob: (size) => WORKLOADS[work as Workload]({ implementation, flush, tempDirectory }, size) };
}

async function loadSpanloomTracing({
  mode,
  url,
}: WorkerConfig): Promise<Pick<RunOptions, 'telemetry'> & { flush: Flush }> {
  if (mode === 'off') return { flush: flushNothing };
  if (mode === 'sdk3')
    return { flush: await loadStockSdk(url), telemetry: (await import('@spanloom/otel')).otelSink() };
  return (await import('./tracing.ts')).createTracing(mode, url);
}

export async function openWork(config: WorkerConfig, measureHeap: () => void): Promise<Work> {
  if (config.peer) return openPeer(config);
  const { work, tempDirectory } = config;
  const { flush, ...options } = await loadSpanloomTracing(config);
  const context = {
    implementation: (await import('./spanloom.ts')).createSpanloomImplementation(options),
    flush,
    tempDirectory,
  };
  if (work === 'generate-text')
    context.implementation.turn = (await import('./ai-sdk.ts')).createGenerateTextTurn(options);
  if (work in WORKLOADS) return { flush, createJob: (size) => WORKLOADS[work as Workload](context, size) };
  const { prepare, sizes } = (await import('./cases.ts')).CASES.find(({ name }) => name === work)!;
  return { flush, createJob: (size = sizes[0]) => prepare(size, { ...context, options, measureHeap }) };
}
