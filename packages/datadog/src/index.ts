export { datadog, type DatadogOptions } from './datadog.ts';
