// Compares a streamed chunk of `@spanloom/chat`, store writes included, with one of `streamText` and
// `toUIMessageStreamResponse`, and measures the heap under 500 concurrent chats. An argument selects one part: `chunk` or
// `crowd`. PostgreSQL is measured too when it is run as: scripts/test-services --exec node apps/bench/src/chat.ts
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { LanguageModel } from '@spanloom/agent';
import type { ChatHandler } from '@spanloom/chat';
import { completeChat, createAiSdkServer, createPacedModel, createSpanloomServer } from './chat/servers.ts';
import { openStore, type Address } from './durability/stores.ts';
import { describeHardware, formatDuration, formatMebibytes, formatNumber } from './harness/report.ts';
import { formatTable, formatVerdict, getMedian, MIB } from './harness/report.ts';
import { measureElapsed } from './harness/timing.ts';

const AI_SDK = 'AI SDK, no store';

const MAX_COST_RATIO = 0.5;
const CHUNKS_PER_REPLY = 10_000;
const WARMUP_ROUND_COUNT = 5;
const ROUND_COUNT = 15;

const CHAT_COUNT = 500;
const WAVE_COUNT = 4;
const CROWD_CHUNKS_PER_REPLY = 200;
const CROWD_CHUNK_INTERVAL_MS = 20;
const MAX_HEAP_GROWTH_BYTES = 2 * MIB;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;

const directory = mkdtempSync(join(tmpdir(), 'spanloom-bench-'));
process.on('exit', () => rmSync(directory, { recursive: true }));

const url = process.env['SPANLOOM_TEST_POSTGRES_URL'];
const DATABASES: Record<string, Address> = {
  SQLite: { path: join(directory, 'full.db'), synchronous: 'full' },
  "SQLite, `synchronous: 'normal'`": { path: join(directory, 'normal.db'), synchronous: 'normal' },
  ...(url && { PostgreSQL: { url, schema: crypto.randomUUID() } }),
};

await using stack = new AsyncDisposableStack();
const stores = Object.entries(DATABASES).map(([name, address]) => [name, stack.use(openStore(address))] as const);

function createServers(model: LanguageModel): [name: string, server: ChatHandler][] {
  const spanloomServers = stores.map(([name, store]): [string, ChatHandler] => [
    name,
    createSpanloomServer(model, store),
  ]);
  return [[AI_SDK, createAiSdkServer(model)], ...spanloomServers];
}

/** Returns each server's median time in microseconds for a whole request whose reply has `chunkCount` chunks. */
async function timeReplies(chunkCount: number, waitForChunk?: () => Promise<unknown>): Promise<Map<string, number>> {
  const servers = createServers(createPacedModel(chunkCount, waitForChunk));
  const times = new Map(servers.map(([name]) => [name, [] as number[]]));
  // The servers alternate, so that a change in the machine's load affects all of them.
  for (let round = 0; round < WARMUP_ROUND_COUNT + ROUND_COUNT; round++) {
    for (const [name, server] of servers)
      times.get(name)!.push(await measureElapsed(() => completeChat(server, chunkCount)));
  }
  return new Map([...times].map(([name, rounds]) => [name, getMedian(rounds.slice(WARMUP_ROUND_COUNT)) * 1000]));
}

/** A chunk's cost is the difference between a long reply and one of a single chunk, which has the turn's own reads and writes. */
async function measureChunks(): Promise<void> {
  const rows: string[][] = [];
  for (const [pace, wait] of [['all at once'], ['one per event loop iteration', setImmediate]] as const) {
    const longTimes = await timeReplies(1 + CHUNKS_PER_REPLY, wait);
    const turnTimes = await timeReplies(1, wait);
    const getCost = (name: string): number => (longTimes.get(name)! - turnTimes.get(name)!) / CHUNKS_PER_REPLY;
    for (const [name, turnTime] of turnTimes) {
      const ratio = getCost(name) / getCost(AI_SDK);
      const verdict = name === AI_SDK ? '' : formatVerdict(ratio <= MAX_COST_RATIO);
      rows.push([pace, name, formatDuration(turnTime), formatDuration(getCost(name)), formatNumber(ratio), verdict]);
    }
  }
  console.log(
    formatTable(['Chunks arrive', 'Server', 'A turn', 'A chunk', 'Ratio', `At most ${MAX_COST_RATIO}`], rows),
  );
}

function measureLiveHeap(): number {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

async function measureCrowd(): Promise<void> {
  const rows: string[][] = [];
  const chunkCount = CHAT_COUNT * CROWD_CHUNKS_PER_REPLY;
  let sentCount = 0;
  let peakHeap = 0;
  const model = createPacedModel(CROWD_CHUNKS_PER_REPLY, () => {
    // Shortly before the replies end, when they hold the most.
    if (++sentCount === chunkCount * 0.9) peakHeap = Math.max(peakHeap, measureLiveHeap());
    return sleep(CROWD_CHUNK_INTERVAL_MS);
  });
  for (const [name, server] of createServers(model)) {
    const idleHeaps: number[] = [];
    const cpuTimes: number[] = [];
    const durations: number[] = [];
    peakHeap = 0;
    for (let wave = 0; wave < WAVE_COUNT; wave++) {
      sentCount = 0;
      const startUsage = process.cpuUsage();
      const startChat = () => completeChat(server, CROWD_CHUNKS_PER_REPLY);
      durations.push(await measureElapsed(() => Promise.all(Array.from({ length: CHAT_COUNT }, startChat))));
      const { user, system } = process.cpuUsage(startUsage);
      cpuTimes.push((user + system) / chunkCount);
      await setImmediate();
      idleHeaps.push(measureLiveHeap());
    }
    const growth = idleHeaps.at(-1)! - idleHeaps[0]!;
    const times = [getMedian(durations) * 1000, getMedian(cpuTimes)].map(formatDuration);
    const heaps = [peakHeap - idleHeaps[0]!, growth].map(formatMebibytes);
    rows.push([name, ...times, ...heaps, formatVerdict(growth <= MAX_HEAP_GROWTH_BYTES)]);
  }
  const heading = [`${CHAT_COUNT} chats at once`, 'A wave takes', 'CPU for each chunk', 'Heap while they stream'];
  console.log(formatTable([...heading, `Growth over ${WAVE_COUNT - 1} more waves`, 'Bounded'], rows));
}

console.log(describeHardware());
const selectedParts = process.argv.slice(2);
for (const [name, measure] of Object.entries({ chunk: measureChunks, crowd: measureCrowd })) {
  if (selectedParts.length > 0 && !selectedParts.includes(name)) continue;
  console.log();
  await measure();
}
