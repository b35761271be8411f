import { Attr, DELIVERED_EDGES, Operation } from '@spanloom/semconv';
import type { SpanMetadata } from '../sink/span-metadata.ts';
import type { ExtendedSpanRef, ParentInfo } from '../sink/span-ref.ts';

/** Decides which spans one destination omits, and moves their children and links to the nearest exported ancestor. */
export class SpanFilter {
  readonly #operations: ReadonlySet<string>;
  readonly #runsOnly: boolean;

  constructor(omittedOperations: ReadonlySet<string>, runsOnly: boolean) {
    this.#operations = omittedOperations;
    this.#runsOnly = runsOnly;
  }

  isOmitted({ operation, ref, attributes }: SpanMetadata): boolean {
    if (operation === undefined) return this.#runsOnly && ref.outside === true;
    const isDeliveredEdge = operation === Operation.edgeGroupProcess && attributes?.[Attr.edgeDelivered] === true;
    return this.#operations.has(operation) || (isDeliveredEdge && this.#operations.has(DELIVERED_EDGES));
  }

  /** Returns `parent` if the destination receives it, else its nearest ancestor that it does receive. */
  findExportedParent({ parent, detached }: ParentInfo): ParentInfo {
    while (parent?.omitted && this.#operations.has(parent.omitted.operation)) {
      detached ||= parent.omitted.detached;
      parent = parent.omitted.parent;
    }
    return this.#runsOnly && parent?.outside ? {} : { parent, detached };
  }

  redirectLinks(links: readonly ExtendedSpanRef[]): readonly ExtendedSpanRef[] {
    if (this.#operations.size === 0 && !this.#runsOnly) return links;
    const targets = new Map<string, ExtendedSpanRef>();
    for (const link of links) {
      const { parent } = this.findExportedParent({ parent: link });
      if (parent) targets.set(parent.spanId, parent);
    }
    return [...targets.values()];
  }
}
