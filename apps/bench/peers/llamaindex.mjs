// The fastest way to use this library: synchronous handlers, and `stream.on` instead of reading the stream.
import { createWorkflow, workflowEvent } from '@llamaindex/workflow-core';
import { withTraceEvents } from '@llamaindex/workflow-core/middleware/trace-events';
import { openTelemetry } from '@llamaindex/workflow-otel';

function createRunner(workflow, start, stop) {
  return () =>
    new Promise((resolve) => {
      const { stream, sendEvent } = workflow.createContext();
      stream.on(stop, ({ data }) => resolve(data));
      sendEvent(start.with(0));
    });
}

export function open(isTraced) {
  const createTracedWorkflow = () =>
    isTraced ? withTraceEvents(createWorkflow(), { plugins: [openTelemetry] }) : createWorkflow();
  return {
    chain(length) {
      const workflow = createTracedWorkflow();
      const events = Array.from({ length: length + 1 }, () => workflowEvent());
      for (let index = 0; index < length; index++) {
        workflow.handle([events[index]], (_, { data }) => events[index + 1].with(data + 1));
      }
      return createRunner(workflow, events[0], events[length]);
    },
    loop(count) {
      const workflow = createTracedWorkflow();
      const [iterate, stop] = [workflowEvent(), workflowEvent()];
      workflow.handle([iterate], (_, { data }) => {
        const next = (data + 1 < count ? iterate : stop).with(data + 1);
        // Synchronous handlers nest, so the stack has to unwind periodically.
        return data % 50 === 49 ? Promise.resolve(next) : next;
      });
      return createRunner(workflow, iterate, stop);
    },
    fan(width) {
      const workflow = createTracedWorkflow();
      const [start, work, worked, done, stop] = Array.from({ length: 5 }, () => workflowEvent());
      workflow.handle([start], ({ sendEvent, stream }, { data }) => {
        const results = [];
        stream.on(worked, (event) => {
          if (results.push(event.data) === width) sendEvent(done.with(results));
        });
        for (let index = 0; index < width; index++) sendEvent(work.with({ value: data + 1, index }));
      });
      workflow.handle([work], (_, { data }) => worked.with(data.value + data.index));
      workflow.handle([done], (_, { data }) => stop.with(data.reduce((a, b) => a + b)));
      return createRunner(workflow, start, stop);
    },
  };
}
