import * as agents from '@spanloom/agent';
import * as node from '@spanloom/node';
import * as testing from '@spanloom/testing';
import * as workflows from '@spanloom/workflow';
import { runScenario } from './scenario.mjs';

void runScenario({ workflows, agents, testing, node }, process.argv.slice(2));
