import { isSameData } from '../common/plain-data.ts';
import type { ValueLabel } from './codec.ts';
import { getStoredKeyPrefix, type LocalKey, type RecordFamily, type RecordKey } from './record-key.ts';
import type { WriteBuffer } from './write-buffer.ts';

/**
 * A run's progress is a tree of named records, with a node for each graph, task and child. With a store, each record
 * is written separately when it changes, so the bytes written are proportional to the work done.
 */
export class JournalNode {
  /** Absent if the run has no store. */
  readonly buffer: WriteBuffer | undefined;
  readonly parent: JournalNode | undefined;
  readonly name: string;
  #records: Map<string, unknown> | undefined;
  #children: Map<string, JournalNode> | undefined;
  #locals: Map<symbol, unknown> | undefined;
  #keyPrefix: string | undefined;
  #isDetached = false;

  constructor(buffer?: WriteBuffer, parent?: JournalNode, name = '') {
    this.buffer = buffer;
    this.parent = parent;
    this.name = name;
  }

  /** Rebuilds a tree from stored records, and returns its root. */
  static restore(buffer: WriteBuffer, records: Iterable<readonly [string, string]> = []): JournalNode {
    const root = new JournalNode(buffer);
    for (const [key, text] of records) {
      const path = JSON.parse(key) as string[];
      const name = path.pop()!;
      (root.getDescendant(path).#records ??= new Map()).set(name, buffer.codec.decode(text));
    }
    return root;
  }

  get path(): string[] {
    return this.parent ? [...this.parent.path, this.name] : [];
  }

  /** False after this node or an ancestor was deleted. Changes to a detached node are not stored. */
  get isAttached(): boolean {
    return !this.#isDetached && (this.parent?.isAttached ?? true);
  }

  get children(): Iterable<JournalNode> {
    return this.#children?.values() ?? [];
  }

  get hasChildren(): boolean {
    return this.#children !== undefined && this.#children.size > 0;
  }

  get hasRecords(): boolean {
    return this.#records !== undefined;
  }

  get<Value>(key: RecordKey<Value>): Value | undefined {
    return this.#records?.get(key) as Value | undefined;
  }

  /** Returns the records of a family, by the suffixes of their names. */
  getAll<Value>({ prefix }: RecordFamily<Value>): Map<string, Value> {
    const records = new Map<string, Value>();
    for (const [name, value] of this.#records ?? []) {
      if (name.startsWith(prefix)) records.set(name.slice(prefix.length), value as Value);
    }
    return records;
  }

  /** With a store, throws `unsavable_value` if `value` cannot be encoded. `label` names it in that error. */
  put<Value>(key: RecordKey<Value>, value: NoInfer<Value>, label?: ValueLabel): void {
    if (this.buffer && this.isAttached) this.putEncoded(key, value, this.buffer.encode(value, label));
    else (this.#records ??= new Map()).set(key, value);
  }

  /** Like `put`, but writes nothing if the record is equal. The stored value must not have been changed in place. */
  putIfChanged<Value>(key: RecordKey<Value>, value: NoInfer<Value>, label?: ValueLabel): void {
    if (!isSameData(this.get(key), value, this.buffer?.codec)) this.put(key, value, label);
  }

  /** Like `put`, for a caller that has already encoded `value` as `text`. */
  putEncoded<Value>(key: RecordKey<Value>, value: NoInfer<Value>, text: string): void {
    this.#records ??= new Map();
    if (this.isAttached) this.buffer?.set(this.#getStoredKey(key), text, !this.#records.has(key));
    this.#records.set(key, value);
  }

  /** Returns `false` if there was no such record. */
  delete<Value>(key: RecordKey<Value>): boolean {
    if (!this.#records?.delete(key)) return false;
    if (this.isAttached) this.buffer?.set(this.#getStoredKey(key), undefined);
    return true;
  }

  getLocal<Value>(key: LocalKey<Value>): Value | undefined {
    return this.#locals?.get(key) as Value | undefined;
  }

  setLocal<Value>(key: LocalKey<Value>, value: NoInfer<Value>): void {
    (this.#locals ??= new Map()).set(key, value);
  }

  /** If `work` throws, none of its changes is stored. */
  runAtomically(work: () => void): void {
    if (this.buffer) this.buffer.runAtomically(work);
    else work();
  }

  /** Creates the child if it does not exist. */
  getChild(name: string): JournalNode {
    let child = this.#children?.get(name);
    if (!child) (this.#children ??= new Map()).set(name, (child = new JournalNode(this.buffer, this, name)));
    return child;
  }

  getDescendant(path: readonly string[]): JournalNode {
    return path.reduce<JournalNode>((node, name) => node.getChild(name), this);
  }

  findChild(name: string): JournalNode | undefined {
    return this.#children?.get(name);
  }

  /** Returns this node or its nearest ancestor that satisfies `test`. */
  findAncestor(test: (node: JournalNode) => unknown): JournalNode | undefined {
    return test(this) ? this : this.parent?.findAncestor(test);
  }

  /** Deletes a child with all its descendants and records. */
  deleteChild(name: string): void {
    const child = this.#children?.get(name);
    if (!child) return;
    this.#children!.delete(name);
    child.#isDetached = true;
    if (!this.buffer || !this.isAttached) return;
    for (const node of child.listSubtree()) {
      for (const key of node.#records?.keys() ?? []) this.buffer.set(node.#getStoredKey(key), undefined);
    }
  }

  /** Stores the changes that `change` makes to this subtree only if it succeeds. If it rejects, the subtree stays detached. */
  async rewriteSubtree(change: () => Promise<void>): Promise<void> {
    const before = this.#encodeSubtree();
    this.#isDetached = true;
    await change();
    const after = this.#encodeSubtree();
    this.#isDetached = this.parent?.findChild(this.name) !== this;
    if (!this.isAttached) return;
    for (const key of before.keys()) if (!after.has(key)) this.buffer!.set(key, undefined);
    for (const [key, text] of after) if (text !== before.get(key)) this.buffer!.set(key, text);
  }

  /** Returns this node and its descendants, breadth first. A descendant that fails `includes` is omitted with its own. */
  listSubtree(includes: (node: JournalNode) => boolean = () => true): JournalNode[] {
    const nodes: JournalNode[] = [this];
    for (const node of nodes) for (const child of node.children) if (includes(child)) nodes.push(child);
    return nodes;
  }

  /** Returns the stored keys of all records in this subtree, except for those under the child `excludedName`. */
  listStoredKeys(excludedName: string): string[] {
    const nodes = this.listSubtree((node) => node.parent !== this || node.name !== excludedName);
    return nodes.flatMap((node) => Array.from(node.#records?.keys() ?? [], (key) => node.#getStoredKey(key)));
  }

  #encodeSubtree(): Map<string, string> {
    const texts = new Map<string, string>();
    for (const node of this.listSubtree()) {
      for (const [key, value] of node.#records ?? []) texts.set(node.#getStoredKey(key), this.buffer!.encode(value));
    }
    return texts;
  }

  #getStoredKey(name: string): string {
    return `${(this.#keyPrefix ??= getStoredKeyPrefix(this.path))}${JSON.stringify(name)}]`;
  }
}
