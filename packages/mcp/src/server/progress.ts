import type { ServerContext } from '@modelcontextprotocol/server';
import type { RunEvent } from '@spanloom/workflow';

/** The minimum interval between notifications for step events, which only show that the call is still running. */
const STEP_INTERVAL_MS = 1000;

/** The path length of the served tool's own events. A longer path belongs to something that the tool runs. */
const TOOL_DEPTH = 3;

/**
 * Returns a listener that sends run events as progress notifications, if the client requested them. Only strings that
 * the tool itself emits are included as messages.
 */
export function createProgressReporter({ mcpReq }: ServerContext): ((event: RunEvent) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  let reportedAt = performance.now();
  return (event) => {
    const isToolEvent = event.type === 'custom' && event.path.length <= TOOL_DEPTH;
    if (!isToolEvent && performance.now() - reportedAt < STEP_INTERVAL_MS) return;
    reportedAt = performance.now();
    const message = isToolEvent && typeof event.data === 'string' ? event.data : undefined;
    // A disconnected client aborts the call through `mcpReq.signal`.
    mcpReq
      .notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } })
      .catch(() => {});
  };
}
