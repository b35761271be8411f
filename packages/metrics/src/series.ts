import type { Attributes } from '@opentelemetry/api';
import type { AttributeValue } from '@spanloom/sink';
import type { MetricView } from './views.ts';

/** The SDK's cardinality limit. The SDK applies it to each collection, so its cumulative series are still unbounded. */
const MAX_SERIES = 2000;

const OVERFLOW_ATTRIBUTES: Attributes = { 'otel.metric.overflow': true };

export type Label = AttributeValue | undefined;

interface Dimension {
  readonly key: string;
  /** Its index in the labels of a measurement. */
  readonly index: number;
  readonly restrictions: readonly Extract<MetricView, { type: 'restrict' }>[];
}

interface TrieNode {
  readonly children: Map<Label, TrieNode>;
  attributes: Attributes | undefined;
}

/** The attribute sets of one metric, at most `MAX_SERIES`. Each is built once, with the views applied. */
export class SeriesCache {
  readonly #dimensions: readonly Dimension[];
  readonly #root: TrieNode = { children: new Map(), attributes: undefined };
  #seriesCount = 0;

  constructor(metric: string, keys: readonly string[], views: readonly MetricView[]) {
    const filters = views.filter((view) => view.type === 'filter').filter((view) => view.metric === metric);
    const restrictions = views.filter((view) => view.type === 'restrict');
    this.#dimensions = keys
      .map((key, index) => ({ key, index, restrictions: restrictions.filter((view) => view.key === key) }))
      .filter(({ key }) => filters.every((filter) => filter.keys.has(key)));
  }

  /** `labels` are in the order of the constructor's `keys`. */
  getAttributes(labels: readonly Label[]): Attributes {
    let node: TrieNode | undefined = this.#root;
    for (const dimension of this.#dimensions) {
      node = node.children.get(getLabel(dimension, labels));
      if (node === undefined) return this.#addSeries(labels);
    }
    return node.attributes ?? this.#addSeries(labels);
  }

  #addSeries(labels: readonly Label[]): Attributes {
    if (this.#seriesCount + 1 >= MAX_SERIES) return OVERFLOW_ATTRIBUTES;
    this.#seriesCount++;
    const attributes: Attributes = {};
    let node = this.#root;
    for (const dimension of this.#dimensions) {
      const label = getLabel(dimension, labels);
      if (label !== undefined) attributes[dimension.key] = label;
      node = node.children.getOrInsert(label, { children: new Map(), attributes: undefined });
    }
    node.attributes = attributes;
    return attributes;
  }
}

function getLabel({ index, restrictions }: Dimension, labels: readonly Label[]): string | number | boolean | undefined {
  let label = labels[index];
  if (label === undefined || typeof label === 'object') return undefined;
  for (const { allowed, fallback } of restrictions) if (!allowed.has(String(label))) label = fallback;
  return label;
}
