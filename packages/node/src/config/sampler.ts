import { AlwaysOffSampler, AlwaysOnSampler, ParentBasedSampler } from '@opentelemetry/sdk-trace-node';
import { TraceIdRatioBasedSampler, type Sampler } from '@opentelemetry/sdk-trace-node';
import { getEnvChoice, getEnvNumber } from './environment.ts';

const SAMPLER_NAMES = ['always_on', 'always_off', 'traceidratio'].flatMap((name) => [name, `parentbased_${name}`]);

/** By default the parent's decision is ignored: an application that samples its requests usually needs every run. */
export function createSampler(option: Sampler | number | undefined): Sampler {
  if (option !== undefined) return typeof option === 'number' ? createRatioSampler(option) : option;
  const name = getEnvChoice('OTEL_TRACES_SAMPLER', SAMPLER_NAMES) ?? 'always_on';
  const ratio = name.endsWith('ratio') ? getEnvNumber('OTEL_TRACES_SAMPLER_ARG', 0, 1) : Number(name.endsWith('on'));
  const root = createRatioSampler(ratio ?? 1);
  return name.startsWith('parentbased') ? new ParentBasedSampler({ root }) : root;
}

function createRatioSampler(ratio: number): Sampler {
  if (ratio === 1) return new AlwaysOnSampler();
  return ratio === 0 ? new AlwaysOffSampler() : new TraceIdRatioBasedSampler(ratio);
}
