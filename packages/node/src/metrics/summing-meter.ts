import type { Attributes, Counter } from '@opentelemetry/api';
import type { InstrumentFactory } from '@spanloom/metrics';

/**
 * Wraps `meter` so that counters are summed by the identity of their attributes, and passed to the SDK by `flush`, which
 * must precede each collection. The SDK would sort and serialise the attributes of every increment, one for each edge.
 */
export function createSummingMeter(meter: InstrumentFactory): InstrumentFactory & { flush: () => void } {
  const sumsByCounter = new Map<Counter, Map<Attributes | undefined, number>>();

  function wrapCounter(counter: Counter): Counter {
    const sums = sumsByCounter.getOrInsert(counter, new Map());
    return { add: (value, attributes) => sums.set(attributes, (sums.get(attributes) ?? 0) + value) };
  }

  return {
    createHistogram: (name, options) => meter.createHistogram(name, options),
    createCounter: (name, options) => wrapCounter(meter.createCounter(name, options)),
    createUpDownCounter: (name, options) => wrapCounter(meter.createUpDownCounter(name, options)),
    flush() {
      for (const [counter, sums] of sumsByCounter) {
        for (const [attributes, sum] of sums) counter.add(sum, attributes);
        sums.clear();
      }
    },
  };
}
