// Records a run in a SQLite file, and saves its recording beside it. The argument is the directory.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sqliteStore } from '@spanloom/sqlite';
import { createRefundDesk } from './refund-desk.ts';
import { recordRun } from './support.ts';

const directory = process.argv[2]!;
await using store = sqliteStore(join(directory, 'runs.db'));
const recording = await recordRun(createRefundDesk().desk, 'Refund A7', { store, answer: () => ({ approved: true }) });
await writeFile(join(directory, 'recording.json'), JSON.stringify(recording, undefined, 2));
