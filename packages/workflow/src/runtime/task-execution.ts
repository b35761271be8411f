import { getPayload, getTargetId, type Addressed } from '../common/messages.ts';
import type { GraphNode } from '../graph/graph.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { getTaskNodeName } from '../journal/node-names.ts';
import { UNKNOWN_TARGET_ID, type Task } from '../routing/scheduler-state.ts';
import { toTaskWrites, type FinishedWrites } from '../state/state-buffer.ts';
import type { CancellationScope } from './cancellation-scope.ts';
import { Execution, type Attempt, type ExecutionContext, type ExecutorDefinition } from './execution.ts';
import { emitSendSpan } from './executor-span.ts';
import type { GraphRun } from './graph-run.ts';

/** The execution of a message that a graph has queued. */
export class TaskExecution extends Execution {
  readonly #node: GraphNode;
  #journal: JournalNode | undefined;
  #writes: FinishedWrites | undefined;

  constructor(task: Task, graphRun: GraphRun, context: ExecutionContext, scope: CancellationScope) {
    const node = graphRun.graph.nodes.get(task.executor)!;
    super(node.definition as ExecutorDefinition, context, scope, graphRun, task);
    this.#node = node;
  }

  get message(): unknown {
    return this.task.message;
  }

  set message(message: unknown) {
    this.task.message = message;
  }

  get position(): number {
    return this.task.id;
  }

  get journal(): JournalNode {
    return (this.#journal ??= this.graphRun.journal.getChild(getTaskNodeName(this.task)));
  }

  findJournal(): JournalNode | undefined {
    const { journal } = this.graphRun;
    return (this.#journal ??= journal.hasChildren ? journal.findChild(getTaskNodeName(this.task)) : undefined);
  }

  complete(messages: readonly unknown[], { stateBuffer, span }: Attempt): void {
    const { id, run, graphRun, task } = this;
    const writes = (this.#writes = stateBuffer?.close());
    if (writes) graphRun.writes.accept(toTaskWrites(writes.saved, task, writes.updates));

    const { nodes, firstMatch } = graphRun.graph;
    const sender =
      run.telemetry && span && this.#node.edgeGroups.length > 0 && !firstMatch ? { run, id, span } : undefined;
    task.sends = messages.map((sent) => {
      const message = getPayload(sent);
      const requestedId = getTargetId(sent);
      const isUnknownTarget = requestedId !== undefined && (sent as Addressed).byId && !nodes.has(requestedId);
      const target = isUnknownTarget ? UNKNOWN_TARGET_ID : requestedId;
      return { message, target, ref: sender && emitSendSpan(sender, message, target, requestedId) };
    });
  }

  /** Saves the task, if it has finished, before its step is committed. */
  save(): void {
    if (this.task.sends) this.graphRun.checkpointer?.saveTask(this.task, this.#writes);
  }
}
