import { DeliveryStatus } from '@spanloom/semconv';
import { formatIssues } from '@spanloom/sink/util';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { isThenable, runCoroutine, type Coroutine } from '../common/coroutine.ts';
import type { DropReason } from '../common/result.ts';
import type { Decider, TargetSelector } from '../graph/edge-group.ts';
import type { GraphEdgeGroup } from '../graph/graph.ts';
import { createFailedDecision, type OutgoingMessage, type RoutingDecision } from './scheduler-state.ts';

const NO_SELECTORS: readonly TargetSelector[] = [];
const SCHEMA_DECIDER: Decider = { deciderKind: 'schema' };
const BUFFERED: RoutingDecision = { status: DeliveryStatus.buffered, deliveries: [], skipped: [] };

export interface Match {
  readonly group: GraphEdgeGroup;
  readonly decision: RoutingDecision;
}

/** Applies a group's conditions, mappings and schemas to one message. If one throws, the status is `exception`. */
export function routeMessage(group: GraphEdgeGroup, send: OutgoingMessage): RoutingDecision | Promise<RoutingDecision> {
  const addressedIndex = send.target === undefined ? undefined : group.targets.indexOf(send.target);
  if (addressedIndex === -1) return dropMessage(group, DeliveryStatus.targetMismatch, undefined, undefined);
  if (group.joinInputs) return BUFFERED;
  if (group.isUnconditional && addressedIndex === undefined) return deliverToAll(group, send.message);
  return runCoroutine(selectTargets(group, send.message, addressedIndex));
}

function deliverToAll({ targets }: GraphEdgeGroup, message: unknown): RoutingDecision {
  const deliveries = targets.map((_, target) => ({ target, message }));
  return { status: DeliveryStatus.delivered, deliveries, skipped: [], decider: undefined, selected: undefined };
}

/** Returns the first of `groups` that delivers the message or throws, with its decision. */
export function findFirstMatch(
  groups: readonly GraphEdgeGroup[],
  send: OutgoingMessage,
  index = 0,
): Match | undefined | Promise<Match | undefined> {
  const group = groups[index];
  if (!group) return undefined;
  const toMatch = (decision: RoutingDecision): ReturnType<typeof findFirstMatch> =>
    isDropped(decision) ? findFirstMatch(groups, send, index + 1) : { group, decision };
  const decision = routeMessage(group, send);
  return decision instanceof Promise ? decision.then(toMatch) : toMatch(decision);
}

function isDropped({ status }: RoutingDecision): boolean {
  return (
    status !== DeliveryStatus.delivered && status !== DeliveryStatus.exception && status !== DeliveryStatus.buffered
  );
}

export function* selectTargets(
  group: GraphEdgeGroup,
  message: unknown,
  addressedIndex?: number,
): Coroutine<RoutingDecision> {
  const { stages, selectors = NO_SELECTORS } = group.spec;
  let running: Decider | undefined;
  try {
    for (const { kind, apply, decider } of stages) {
      running = decider;
      let result = apply(message as never);
      if (isThenable(result)) result = yield result;
      if (kind === 'map') message = result;
      else if (!result) return dropMessage(group, DeliveryStatus.conditionFalse, addressedIndex, decider);
    }
    let selection: readonly number[] | undefined;
    for (let index = 0; !selection && index < selectors.length; index++) {
      const { decider, apply, toTargets } = selectors[index]!;
      running = decider;
      selection = toTargets(yield apply(message));
    }
    const selected = selection && new Set(selection);
    const decider = selection && running;
    running = SCHEMA_DECIDER;

    const deliveries: RoutingDecision['deliveries'][number][] = [];
    const skipped: RoutingDecision['skipped'][number][] = [];
    let status: DeliveryStatus = DeliveryStatus.conditionFalse;
    for (let target = 0; target < group.targets.length; target++) {
      if (addressedIndex !== undefined && target !== addressedIndex) {
        skipped.push({ target, reason: DeliveryStatus.targetMismatch });
        continue;
      }
      if (selected && !selected.has(target)) {
        skipped.push({ target, reason: DeliveryStatus.conditionFalse });
        continue;
      }
      const schema = group.targetSchemas[target];
      const validated = schema && ((yield schema['~standard'].validate(message)) as StandardSchemaV1.Result<unknown>);
      if (validated?.issues) {
        status = DeliveryStatus.typeMismatch;
        skipped.push({ target, reason: status, issues: formatIssues(validated.issues) });
      } else {
        deliveries.push({ target, message: validated ? validated.value : message });
      }
    }
    return {
      status: deliveries.length > 0 ? DeliveryStatus.delivered : status,
      deliveries,
      skipped,
      decider,
      selected,
    };
  } catch (error) {
    return { ...createFailedDecision(error), decider: running };
  }
}

function dropMessage(
  group: GraphEdgeGroup,
  status: DropReason,
  addressedIndex: number | undefined,
  decider: Decider | undefined,
): RoutingDecision {
  const skipped = group.targets.map((_, target) => {
    const isCandidate = addressedIndex === undefined || target === addressedIndex;
    return { target, reason: isCandidate ? status : DeliveryStatus.targetMismatch };
  });
  return { status, deliveries: [], skipped, decider, selected: undefined };
}
