import { installApplication } from './install.ts';

/** Installs an application on the 2.x line of the OpenTelemetry SDK, which the other tracers require. */
export function installSdk2Application(): Promise<string> {
  return installApplication('on-sdk2', {
    dependencies: {
      '@opentelemetry/api': '1.9.1',
      '@opentelemetry/instrumentation-http': '0.223.3',
      '@opentelemetry/instrumentation-undici': '0.33.0',
      '@opentelemetry/sdk-node': '0.223.3',
      '@sentry/node': '11.27.0',
      '@vercel/otel': '2.3.0',
      'dd-trace': '6.24.0',
    },
  });
}

export function installSdk3Application(): Promise<string> {
  return installApplication('on-sdk3', {
    dependencies: {
      '@opentelemetry/api': '1.10.0',
      '@opentelemetry/instrumentation-http': '0.303.0',
      '@opentelemetry/instrumentation-undici': '0.35.1',
      '@opentelemetry/sdk-node': '0.303.0',
    },
  });
}
