// Runs each delivery fault at full length with default settings, and prints the number of lost spans. Each producer
// is this file in a child process, and the spans are counted at the collector. Arguments select faults by name.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  startCollector,
  type Collector,
  type CollectorOptions,
  type ReceivedRequest,
  type Reply,
} from '@spanloom/collector';
import { createTelemetry, otlp, type DeliveryReport, type Telemetry } from '@spanloom/node';
import { executor, forEach, workflow } from '@spanloom/workflow';
import { formatRow, formatTable, MIB } from './harness/report.ts';

const OUTAGE = { from: 5_000, to: 25_000 };

interface Fault {
  readonly name: string;
  readonly spans: number;
  readonly produce: (telemetry: Telemetry) => unknown;
  /** The producer ends without `shutdown()`. */
  readonly exits?: boolean;
  readonly latency?: number;
  readonly respond?: (request: ReceivedRequest, elapsed: number) => Reply;
  readonly hasOutage?: boolean;
  /** Adds a second destination, which never answers. */
  readonly hasUnresponsiveDestination?: boolean;
  /** The collector rejects the spans, so the delivery report must count them as dropped. */
  readonly expectsLoss?: boolean;
}

/** Emits one trace of `count` spans, and returns its root span, which has not ended. */
function emitBurst(
  telemetry: Telemetry,
  count: number,
  getText = (_index: number): string => 'a typical value',
): { end(): void } {
  const root = telemetry.start({ operation: 'burst' });
  for (let index = 1; index < count; index++) {
    telemetry.start({ operation: 'step', parent: root.ref, attributes: { index, text: getText(index) } }).end();
  }
  return root;
}

async function emitSteadily(telemetry: Telemetry): Promise<void> {
  const start = performance.now();
  for (let tick = 1; tick <= 350; tick++) {
    emitBurst(telemetry, 100).end();
    await sleep(Math.max(0, start + tick * 100 - performance.now()));
  }
}

function runLargeForEach(telemetry: Telemetry): Promise<unknown> {
  const each = forEach(executor('item', (item: number) => item + 1));
  return workflow('fan', { start: each, edges: [], output: each }).run([...Array(100_000).keys()], { telemetry });
}

function createExitFault(name: string, end: () => unknown, hasUnresponsiveDestination = false): Fault {
  return {
    name,
    spans: 100,
    exits: true,
    hasUnresponsiveDestination,
    produce: (telemetry) => (emitBurst(telemetry, 100), end()),
  };
}

function createRejectionFault(name: string, respond: Fault['respond']): Fault {
  return { name, spans: 100, expectsLoss: true, respond, produce: (telemetry) => emitBurst(telemetry, 100).end() };
}

const limitBodySize = (bytes: number) => (request: ReceivedRequest) => (request.body.length > bytes ? 413 : 200);

const FAULTS: readonly Fault[] = [
  {
    name: 'burst, 50 ms latency',
    spans: 100_000,
    latency: 50,
    produce: (telemetry) => emitBurst(telemetry, 100_000).end(),
  },
  { name: 'forEach of 100,000, 50 ms latency', spans: 100_003, latency: 50, produce: runLargeForEach },
  createExitFault('the script ends', () => {}),
  createExitFault('process.exit()', () => process.exit(7)),
  createExitFault('uncaught exception', () => setImmediate(() => JSON.parse('{'))),
  createExitFault('SIGTERM', () => (setInterval(() => {}, 1_000), process.kill(process.pid, 'SIGTERM'))),
  createExitFault('the script ends, one destination silent', () => {}, true),
  createExitFault('process.exit(), one destination silent', () => process.exit(7), true),
  {
    name: 'SIGKILL a second after the trace',
    spans: 100,
    exits: true,
    produce: (telemetry) => (
      emitBurst(telemetry, 100).end(),
      setTimeout(() => process.kill(process.pid, 'SIGKILL'), 1_000)
    ),
  },
  { name: 'down for 20 s of 35', spans: 35_000, hasOutage: true, produce: emitSteadily },
  {
    name: '429 for 20 s of 35',
    spans: 35_000,
    produce: emitSteadily,
    respond: (_, elapsed) =>
      elapsed > OUTAGE.from && elapsed < OUTAGE.to ? { status: 429, headers: { 'retry-after': '2' } } : 200,
  },
  {
    name: '413 above 64 KiB',
    spans: 20_000,
    respond: limitBodySize(MIB / 16),
    produce: (telemetry) => emitBurst(telemetry, 20_000).end(),
  },
  {
    name: 'one 10 MB value, 413 above 32 KiB',
    spans: 500,
    respond: limitBodySize(MIB / 32),
    produce: (telemetry) => emitBurst(telemetry, 500, (index) => 'x'.repeat(index === 250 ? 10_000_000 : 10)).end(),
  },
  createRejectionFault('401', () => 401),
  createRejectionFault('404', () => 404),
  createRejectionFault('200 that rejects all', (request) => ({ rejected: request.spans.length, message: 'too old' })),
  {
    name: 'shutdown, one destination silent',
    spans: 10_000,
    hasUnresponsiveDestination: true,
    produce: (telemetry) => emitBurst(telemetry, 10_000).end(),
  },
];

interface ProducerReport {
  readonly report?: DeliveryReport;
  readonly peakKib?: number;
}

async function runProducer(fault: Fault, urls: string[]): Promise<void> {
  const telemetry = createTelemetry({ to: urls.map((url) => otlp({ url })) });
  await fault.produce(telemetry);
  if (fault.exits) return;
  const producerReport: ProducerReport = {
    report: await telemetry.shutdown(),
    peakKib: process.resourceUsage().maxRSS,
  };
  process.send!(producerReport);
}

async function measureFault(fault: Fault): Promise<boolean> {
  const receivedSpanIds = new Set<string>();
  const start = performance.now();
  const options: CollectorOptions = {
    keep: false,
    latency: fault.latency,
    respond(request) {
      const reply = fault.respond?.(request, performance.now() - start) ?? 200;
      if (reply === 200) for (const span of request.spans) receivedSpanIds.add(span.spanId);
      return reply;
    },
  };
  const collectors: Collector[] = [await startCollector(options)];
  if (fault.hasUnresponsiveDestination) collectors.push(await startCollector({ keep: false, respond: () => 'hang' }));

  const producer = fork(import.meta.filename, ['--produce', fault.name, ...collectors.map(({ url }) => url)], {
    silent: true,
  });
  let stderr = '';
  let producerReport: ProducerReport = {};
  producer.stderr!.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
  producer.on('message', (message: ProducerReport) => (producerReport = message));
  const ended = once(producer, 'close');
  if (fault.hasOutage) {
    await sleep(OUTAGE.from).then(() => collectors[0]!.close());
    await sleep(OUTAGE.to - OUTAGE.from);
    collectors[0] = await startCollector({ ...options, port: collectors[0]!.port });
  }
  const [code, signal] = (await ended) as [number | null, string | null];
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  await Promise.all(collectors.map((collector) => collector.close()));

  const { report, peakKib } = producerReport;
  const lost = fault.spans - receivedSpanIds.size;
  const warnings = stderr.match(/^spanloom: /gm)?.length ?? 0;
  printRow([
    fault.name,
    fault.spans,
    lost,
    report?.dropped,
    warnings,
    signal ?? code!,
    seconds,
    peakKib && Math.round(peakKib / 1024),
  ]);
  return fault.expectsLoss ? report?.dropped === lost && warnings === 1 : lost === 0;
}

function printRow(cells: readonly (string | number | undefined)[]): void {
  console.log(formatRow(cells.map((cell) => cell?.toLocaleString('en-US') ?? '')));
}

const [first, ...rest] = process.argv.slice(2);
if (first === '--produce') {
  await runProducer(
    FAULTS.find(({ name }) => name === rest[0])!,
    rest.slice(1),
  );
} else {
  const selectedFaults = FAULTS.filter(
    ({ name }) => first === undefined || [first, ...rest].some((word) => name.includes(word)),
  );
  if (selectedFaults.length === 0)
    throw new Error(`No fault matches the arguments. The faults are: ${FAULTS.map(({ name }) => name).join('; ')}`);
  const heading = [
    'Fault',
    'Spans',
    'Lost',
    'Reported as dropped, all destinations',
    'Warnings',
    'Exit',
    'Seconds',
    'Peak MiB',
  ];
  console.log(formatTable(heading));
  for (const fault of selectedFaults) if (!(await measureFault(fault))) process.exitCode = 1;
}
