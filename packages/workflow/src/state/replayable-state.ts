import { SpanloomError } from '@spanloom/sink';
import { getAppendedItems, isSameData } from '../common/plain-data.ts';
import { runInEffectFrame } from './effect-frame.ts';
import { ReadLog } from './read-log.ts';
import { StateBuffer, type FinishedWrites, type StateOwner } from './state-buffer.ts';
import type { StateKey } from './state-key.ts';

/** A value that the handler holds, and may change in place. */
interface ExposedValue {
  readonly value: unknown;
  /** What the log has for it. Absent after a `set` that is not logged yet. */
  logged: { readonly value: unknown } | undefined;
  readonly isFrozen?: boolean;
  /** How many calls of children have found it unchanged. */
  unchangedCount: number;
  /** The `operationCount` at which it was last current. */
  operationCount: number;
}

/**
 * The `ctx.state` of an attempt that may be replayed. The handler gets copies, and a change in place becomes a write
 * of this attempt. Its reads are logged, so that they return the same values after a pause.
 */
export class ReplayableState extends StateBuffer {
  readonly reads: ReadLog;
  readonly #appendOnlyKey: string | undefined;
  readonly #exposed = new Map<string, ExposedValue>();
  #operationCount = 0;

  /** The items under `appendOnlyKey` are immutable, and only one handler at a time writes it, so it needs neither. */
  constructor(owner: StateOwner, appendOnlyKey: string | undefined) {
    super(owner, true);
    this.reads = new ReadLog(owner);
    this.#appendOnlyKey = appendOnlyKey;
  }

  override get<T>(key: StateKey<T> | string): T {
    const name = this.resolveKey(key);
    if (name === this.#appendOnlyKey) return super.get(name);
    const value = this.#exposeValue(name);
    this.owner.findStateAccess()?.addRead(name, this.reads.getCount(name));
    return value as T;
  }

  #exposeValue(name: string): unknown {
    let exposed = this.#exposed.get(name);
    // Only an operation lets anything but this handler change the value.
    if (exposed?.operationCount === this.#operationCount) return exposed.value;
    if (exposed && !exposed.logged) this.#logChange(name);
    // A change in place is looked for only if the value is not the one that the handler already holds.
    const isHeld = (value: unknown): boolean => isSameData(exposed!.logged!.value, value, this.owner.step.codec);
    if (exposed && !isHeld(this.reads.peek(name, () => this.log.getValue(name)))) this.#logChange(name);
    const value = this.reads.read(name, () => this.log.getValue(name));
    if (exposed && isHeld(value)) exposed.logged = { value };
    else {
      const { copy, isFrozen } = this.owner.step.readOnlyValues.getCopy(value);
      this.#exposed.set(
        name,
        (exposed = { value: copy, logged: { value }, isFrozen, unchangedCount: 0, operationCount: 0 }),
      );
    }
    exposed.operationCount = this.#operationCount;
    return exposed.value;
  }

  /** Outside an effect it is logged at the next operation, so that a series of sets costs one copy. */
  override set<T>(key: StateKey<T> | string, value: T): void {
    const name = typeof key === 'string' ? key : key.name;
    if (name === this.#appendOnlyKey) return super.set(name, value);
    const isInEffect = this.owner.findStateAccess() !== undefined;
    if (isInEffect) this.prepareWrite(name);
    const exposed: ExposedValue = { value, logged: undefined, unchangedCount: 0, operationCount: this.#operationCount };
    this.#exposed.set(name, exposed);
    if (isInEffect) this.#logExposedValue(name, exposed);
  }

  override addSet(key: string, value: unknown, readEpoch: number | undefined): void {
    const { step, task } = this.owner;
    if (
      readEpoch !== undefined &&
      !this.log.isNextWriteCommitted(key) &&
      step.wasChangedByOtherTask(key, task, readEpoch)
    ) {
      const message = `"${task.executor}" sets the state key "${key}", which another handler has changed since it was read before a pause. Use state.update(key, change), or read the key again after the pause.`;
      throw new SpanloomError('state_conflict', message, { quotesData: true });
    }
    super.addSet(key, value, readEpoch);
  }

  /** Stands in for the reads of an effect that is replayed, until `key` has had `count`. */
  skipReads(key: string, count: number): void {
    this.reads.skipTo(key, count, () => this.log.getValue(key));
    this.owner.findStateAccess()?.addRead(key, count);
  }

  override prepareWrite(key: string): void {
    this.#logChange(key);
    this.#exposed.delete(key);
  }

  /** Called when an operation starts, and when the handler observes its end. */
  onOperation(isEffectOrChild: boolean): void {
    this.#operationCount++;
    if (isEffectOrChild) this.reads.pinAll();
  }

  /** Logs the pending sets, so that a conflict precedes the next effect. */
  logSets(): void {
    for (const [key, { logged }] of this.#exposed) if (!logged) this.#logChange(key);
  }

  /** Also logs the changes in place, so that a child sees them. It compares the values that the handler holds. */
  logChanges(): void {
    const { readOnlyValues } = this.owner.step;
    for (const [key, exposed] of this.#exposed) {
      if (!readOnlyValues.isProbablyUnchanged(exposed.logged?.value, ++exposed.unchangedCount)) this.#logChange(key);
    }
  }

  override close(): FinishedWrites {
    for (const key of this.#exposed.keys()) this.#logChange(key);
    return super.close();
  }

  /** The change counts as the handler's, also if an effect's use of the key is what logs it. */
  #logChange(key: string): void {
    const exposed = this.#exposed.get(key);
    const { codec } = this.owner.step;
    if (!exposed || exposed.isFrozen || (exposed.logged && isSameData(exposed.logged.value, exposed.value, codec)))
      return;
    runInEffectFrame(undefined, () => this.#logExposedValue(key, exposed));
  }

  /** Items that were pushed onto an array become an update, which combines with those of other handlers. */
  #logExposedValue(key: string, exposed: ExposedValue): void {
    const { codec, readOnlyValues } = this.owner.step;
    readOnlyValues.markChanged(exposed.logged?.value);
    exposed.unchangedCount = 0;
    const value = this.owner.step.copy(exposed.value);
    const appended = exposed.logged && getAppendedItems(exposed.logged.value, value, codec);
    if (appended) this.log.addOwnWrite(key, false, (items: unknown[]) => items.concat(appended));
    else this.addSet(key, value, this.reads.getLastEpoch(key));
    exposed.logged = { value };
  }
}
