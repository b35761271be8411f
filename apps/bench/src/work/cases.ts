import { AGENT_CASES } from './agent-cases.ts';
import type { Case } from './case.ts';
import { SCALE_CASES } from './scale-cases.ts';
import { SERVICE } from './service.ts';
import { WORKFLOW_CASES } from './workflow-cases.ts';

export const WIDE_CASES: readonly Case[] = [...WORKFLOW_CASES, ...AGENT_CASES];
export const CASES: readonly Case[] = [...SCALE_CASES, ...WIDE_CASES, SERVICE];
