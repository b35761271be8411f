import type { ScoreData, ScoreRoute } from '@spanloom/sink';
import type { WeaveEndpoint } from './adapt.ts';

const MAX_SCORES_PER_REQUEST = 100;

/** Returns the batch route, then the route for one item, which older servers have. */
export function createScoreRoutes(
  baseUrl: string,
  headers: Record<string, string>,
  projectId: string,
  endpoint: WeaveEndpoint,
): ScoreRoute[] {
  return [
    {
      url: `${baseUrl}/feedback/batch/create`,
      headers,
      maxItems: MAX_SCORES_PER_REQUEST,
      createBody: (scores) => ({
        batch: scores.map((score) => ({ id: score.id, ...toFeedback(score, projectId, endpoint) })),
      }),
      unsupportedStatuses: [404, 405],
    },
    {
      url: `${baseUrl}/feedback/create`,
      headers,
      maxItems: 1,
      createBody: ([score]) => toFeedback(score!, projectId, endpoint),
    },
  ];
}

function toFeedback(score: ScoreData, projectId: string, endpoint: WeaveEndpoint): object {
  const { name, value, comment, traceId, spanId } = score;
  const common = { project_id: projectId, payload: { name, value, comment, span_id: spanId } };
  if (endpoint === 'calls')
    return { ...common, weave_ref: `weave:///${projectId}/call/${spanId}`, feedback_type: 'spanloom.score' };

  // The Agents view queries this type, which requires a tag, and takes ratings from 0 to 1.
  const isRating = typeof value !== 'string' && Number(value) >= 0 && Number(value) <= 1;
  const tag = typeof value === 'number' && isRating ? name : `${name}:${value}`;
  return {
    ...common,
    weave_ref: `weave:///${projectId}/agent_turn/${traceId}`,
    feedback_type: 'wandb.agent_user_feedback',
    span_trace_id: traceId,
    scorer_tags: [tag],
    ...(isRating && { scorer_ratings: { [name]: Number(value) } }),
    ...(comment &&
      (isRating ? { scorer_rating_reasons: { [name]: comment } } : { scorer_tag_reasons: { [tag]: comment } })),
  };
}
