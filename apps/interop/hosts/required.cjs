const agents = require('@spanloom/agent');
const node = require('@spanloom/node');
const testing = require('@spanloom/testing');
const workflows = require('@spanloom/workflow');
const { runScenario } = require('./scenario.mjs');

void runScenario({ workflows, agents, testing, node }, process.argv.slice(2));
