import { defaultResource, detectResources, envDetector, osDetector } from '@opentelemetry/resources';
import { resourceFromAttributes, type Resource } from '@opentelemetry/resources';
import { sanitizeAttributes } from '@spanloom/otel/pipeline';
import { VERSION } from '../version.ts';
import type { TelemetryOptions } from './options.ts';

/** Options override `OTEL_SERVICE_NAME` and `OTEL_RESOURCE_ATTRIBUTES`, which override the defaults. */
export function createResource({ serviceName, serviceVersion, resourceAttributes }: TelemetryOptions): Resource {
  const layers = [
    {
      'service.instance.id': crypto.randomUUID(),
      'service.instance.time': new Date().toISOString(),
      'os.arch': process.arch,
    },
    detectResources({ detectors: [osDetector, envDetector] }).attributes,
    resourceAttributes ?? {},
    { 'service.name': serviceName, 'service.version': serviceVersion },
  ];
  const entries = layers.flatMap(Object.entries).filter(([, value]) => value !== undefined && value !== null);
  const hasServiceName = entries.some(([key]) => key === 'service.name');
  // Spanloom's version describes only the default service, which is Spanloom.
  const service = hasServiceName ? {} : { 'service.name': 'spanloom', 'service.version': VERSION };
  const attributes = { ...defaultResource().attributes, ...service, ...Object.fromEntries(entries) };
  // The resource is in every request, so one value that the encoder rejects would fail them all.
  return resourceFromAttributes(sanitizeAttributes(attributes));
}
