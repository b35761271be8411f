import type { Attributes, ScoreData, ScoreRoute } from '@spanloom/sink';

const MAX_SCORES_PER_REQUEST = 100;

/** The body of a 207 from either route. */
interface PartialResponse {
  readonly rejected?: number;
  readonly errors?: readonly { readonly message?: string }[];
}

/** Returns the array route of recent servers, then the ingestion route, which every server since version 3 has. */
export function createScoreRoutes(
  baseUrl: string,
  headers: Record<string, string>,
  environment: string | undefined,
): ScoreRoute[] {
  const common = { headers, maxItems: MAX_SCORES_PER_REQUEST, readRejections };
  return [
    {
      ...common,
      url: `${baseUrl}/api/public/scores`,
      createBody: (scores) => scores.map((score) => toLangfuseScore(score, environment)),
      unsupportedStatuses: [400, 404, 405],
    },
    {
      ...common,
      url: `${baseUrl}/api/public/ingestion`,
      createBody: (scores) => ({
        batch: scores.map((score) => {
          const body = toLangfuseScore(score, environment);
          return { id: body.id, timestamp: body.timestamp, type: 'score-create', body };
        }),
      }),
    },
  ];
}

function toLangfuseScore(score: ScoreData, environment: string | undefined): Record<string, unknown> {
  const { id, name, value, comment, traceId, spanId, attributes, resource } = score;
  return {
    id,
    name,
    value: typeof value === 'boolean' ? Number(value) : value,
    dataType: typeof value === 'boolean' ? 'BOOLEAN' : typeof value === 'number' ? 'NUMERIC' : 'CATEGORICAL',
    traceId,
    observationId: spanId,
    timestamp: new Date(score.time).toISOString(),
    comment,
    // A score does not inherit the environment of its trace.
    environment: normalizeEnvironment(getEnvironment(attributes) ?? environment ?? getEnvironment(resource)),
  };
}

/** Returns the environment that Langfuse reads from the attributes of a span or a resource. */
export function getEnvironment(attributes: Attributes): Attributes[string] {
  return (
    attributes['langfuse.environment'] ??
    attributes['deployment.environment.name'] ??
    attributes['deployment.environment']
  );
}

/** Applies Langfuse's rules for a span's environment. The score API would reject a name that breaks them. */
function normalizeEnvironment(environment: Attributes[string]): string | undefined {
  if (typeof environment !== 'string') return undefined;
  const name = environment
    .toLowerCase()
    .replace(/^langfuse[-_]?/, '')
    .slice(0, 40);
  return /^[\w-]+$/.test(name) ? name : undefined;
}

function readRejections(response: unknown): { count: number; message: string | undefined } {
  const { rejected, errors = [] } = response as PartialResponse;
  return { count: typeof rejected === 'number' ? rejected : errors.length, message: errors[0]?.message };
}
