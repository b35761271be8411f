import type { Destination, DestinationOptions } from '@spanloom/sink';
import { is } from '@spanloom/sink/util';
import { isRemoteUrl, VendorSettings } from '@spanloom/sink/vendor';
import { adaptSpan, type WeaveEndpoint } from './adapt.ts';
import { renameConflictingKeys } from './conflicting-keys.ts';
import { createScoreRoutes } from './scores.ts';

const CLOUD_TRACE_URL = 'https://trace.wandb.ai';
const CLOUD_API_URL = 'https://api.wandb.ai';
const PATHS: Readonly<Record<WeaveEndpoint, string>> = { agents: '/agents/otel/v1/traces', calls: '/otel/v1/traces' };
const ENDPOINT_PATH = /(?:\/agents)?\/otel\/v1\/traces$/;

const HINTS = {
  401: 'The key is invalid, or belongs to another W&B server: check "apiKey" and "url".',
  403: 'The key has no write access to this project: check "entity" and "project".',
  404: `Check "url": that of a self-hosted server ends in /traces, and an older server needs endpoint: 'calls'.`,
};

/** The options of {@link weave}. */
export interface WeaveOptions extends DestinationOptions {
  /** The trace server. By default `WF_TRACE_SERVER_URL`, `WEAVE_URL` or the one that `WANDB_BASE_URL` implies, else the cloud. */
  readonly url?: string | undefined;
  /** `WANDB_API_KEY` or `WEAVE_API_KEY` by default. */
  readonly apiKey?: string | undefined;
  /** The team or user. `WANDB_ENTITY` or `WEAVE_ENTITY` by default. */
  readonly entity?: string | undefined;
  /** A name, or `entity/name`. `WANDB_PROJECT` or `WEAVE_PROJECT_NAME` by default. */
  readonly project?: string | undefined;
  /** `'agents'` (the default) populates the Agents view, and `'calls'` the Traces and Threads views. */
  readonly endpoint?: WeaveEndpoint | undefined;
  /** Also writes `gen_ai.prompt.{i}.*` and `gen_ai.completion.{i}.*`, for a server that predates the standard messages. */
  readonly indexedMessages?: boolean | undefined;
  /** Identifies the destination in reports and warnings. `'weave'` by default. */
  readonly name?: string | undefined;
}

/**
 * Creates a destination for W&B Weave, for the `to` option of `createTelemetry`. It receives traces and scores.
 *
 * @throws `missing_option` if the key, the entity or the project is missing, and `invalid_option` for an unknown or
 * invalid option.
 */
export function weave(options: WeaveOptions = {}): Destination {
  const settings = new VendorSettings('weave', options, {
    url: is.string,
    apiKey: is.string,
    entity: is.string,
    project: is.string,
    endpoint: is.oneOf('agents', 'calls'),
    indexedMessages: is.boolean,
  });
  const { endpoint = 'agents', indexedMessages = false } = options;
  const apiKey = settings.getCredential('apiKey', 'WANDB_API_KEY', 'WEAVE_API_KEY');

  const projectPath = settings.getRequired('project', 'WANDB_PROJECT', 'WEAVE_PROJECT_NAME');
  const [, pathEntity, project] =
    /^(?:([^/]+)\/)?([^/]+)$/.exec(projectPath) ?? settings.rejectOption('project', 'a name, or entity/name');
  const entity = pathEntity ?? settings.getRequired('entity', 'WANDB_ENTITY', 'WEAVE_ENTITY');
  if (entity !== (options.entity?.trim() ?? entity)) settings.rejectOption('project', 'the same entity as "entity"');
  const projectId = `${entity}/${project}`;

  const configuredUrl = settings.getOptional('url', 'WF_TRACE_SERVER_URL', 'WEAVE_URL') ?? getDefaultTraceServerUrl();
  const baseUrl = settings.parseBaseUrl(configuredUrl, ENDPOINT_PATH);
  const url = baseUrl + PATHS[endpoint];
  const authorization = `Basic ${Buffer.from(`api:${apiKey}`).toString('base64')}`;

  return {
    ...settings.getCommonFields(),
    resourceAttributes: { 'wandb.entity': entity, 'wandb.project': project },
    hints: HINTS,
    detectsRepeatedReplies: endpoint === 'agents',
    endpoint(signal) {
      if (signal !== 'traces') return undefined;
      const headers = {
        'wandb-api-key': apiKey,
        authorization,
        // A name that is invalid in a header is still in the resource, which Weave reads first.
        ...(/^[ -~]+$/.test(projectId) && { project_id: projectId }),
      };
      // Only the agents endpoint is documented to accept gzip.
      return { url, headers, gzip: endpoint === 'agents' && isRemoteUrl(url) };
    },
    scoreRoutes: () => createScoreRoutes(baseUrl, { authorization }, projectId, endpoint),
    adapt: (span) => adaptSpan(span, endpoint, indexedMessages),
    adaptKeys: renameConflictingKeys,
  };
}

function getDefaultTraceServerUrl(): string {
  const apiUrl = process.env.WANDB_BASE_URL?.trim().replace(/\/+$/, '');
  return !apiUrl || apiUrl === CLOUD_API_URL ? CLOUD_TRACE_URL : `${apiUrl}/traces`;
}
