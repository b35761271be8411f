export { genaiPrices, type CalcPrice, type PricedCall, type PriceSource } from '@spanloom/sink/genai';
export { createTelemetryIntegration, type TelemetryIntegrationOptions } from './integration.ts';
export { withTraceIds, type TracedResult } from './trace-ids.ts';
