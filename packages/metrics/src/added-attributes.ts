import type { Attributes } from '@spanloom/sink';
import type { Label } from './series.ts';
import type { MetricView } from './views.ts';

/** An attribute that `addMetricAttribute` copies from spans to metrics. */
export interface AddedAttribute {
  readonly key: string;
  readonly metrics: ReadonlySet<string>;
  getLabel(spanAttributes: Attributes): Label;
}

/** All instruments share the result, so that a value is the fallback in all of them or in none. */
export function createAddedAttributes(views: readonly MetricView[]): AddedAttribute[] {
  return views
    .filter((view) => view.type === 'add')
    .map(({ key, metrics, allowed, maxValues, fallback }) => {
      const admitted = new Set(allowed);
      function getLabel(spanAttributes: Attributes): Label {
        const value = spanAttributes[key];
        if (value === undefined || typeof value === 'object') return undefined;
        const text = String(value);
        if (!allowed && admitted.size < maxValues) admitted.add(text);
        return admitted.has(text) ? text : fallback;
      }
      return { key, metrics, getLabel };
    });
}
