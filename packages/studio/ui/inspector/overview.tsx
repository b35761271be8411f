import type { ReactNode } from 'react';
import { quoteAll } from '../../src/graph/phrases.ts';
import type { RunView } from '../../src/graph/types.ts';
import { formatCount, formatTime, pluralize } from '../../src/format.ts';
import { findFailures } from '../../src/trace/failures.ts';
import { getSpanState, type SpanTree } from '../../src/trace/tree.ts';
import type { RunSummary, Span, SpanState } from '../../src/trace/types.ts';
import { KindIcon, Sentence } from '../shell/badges.tsx';
import { Elapsed } from '../shell/elapsed.tsx';
import type { SetSelection, SortOrder } from '../shell/selection.ts';
import { Section } from './content.tsx';
import { LinkedItems } from './executions.tsx';
import { Scores } from './scores.tsx';
import { SpanList } from './span-list.tsx';

const MAX_ROOT_CAUSES = 12;

interface Props {
  run: RunView;
  tree: SpanTree;
  /** The run's first span and its resumes. */
  segments: Span[];
  sort: SortOrder;
  select: SetSelection;
}

/** The run's summary, shown while nothing is selected. */
export function Overview({ run, tree, segments, sort, select }: Props): ReactNode {
  const last = segments.at(-1);
  const { steps } = run.graph;
  const skippedSteps = steps.filter((step) => step.why && step.state !== 'unknown');
  const rootCauses = skippedSteps.filter((step) => !step.blockedBy);
  const stepsByBlocker = Map.groupBy(skippedSteps, (step) => step.blockedBy);
  const findInnermost = (state: SpanState, since = 0): Span[] =>
    tree.spans.filter(
      (span) =>
        !segments.includes(span) &&
        span.role !== 'session' &&
        span.start >= since &&
        getSpanState(span) === state &&
        !tree.children(span).some((child) => getSpanState(child) === state),
    );
  const failures = findFailures(tree, segments);
  const { outcome } = run.summary;
  const isFailed = outcome === 'failed';
  const spansByTitle = {
    'Failed at': isFailed ? failures.fatal.filter((span) => span !== last) : [],
    'In progress': outcome === 'unfinished' ? findInnermost('running') : [],
    'Waiting for an answer': outcome === 'paused' ? findInnermost('paused', last?.start) : [],
    'Where its process died': findInnermost('interrupted'),
    'Failed before a resume': [...failures.resumed, ...(isFailed ? [] : failures.fatal)],
    'Handled errors': failures.handled,
  };

  return (
    <>
      <header>
        <KindIcon kind={run.summary.role} />
        <h2>Overview</h2>
        <p>
          {steps.length > 0 && (
            <span>
              {formatCount(steps.filter((step) => !step.why).length)} of {pluralize(steps.length, 'step')} ran
            </span>
          )}
          <span>{run.summary.service}</span>
        </p>
      </header>
      {last?.why && (
        <div className="callout" data-state="no_output" role="note">
          <h3>Why there is no output</h3>
          <p>{last.why}</p>
        </div>
      )}
      {outcome === 'unfinished' && <Progress summary={run.summary} />}
      {segments[0]?.resumed && (
        <div className="callout" data-state="unknown" role="note">
          <h3>The start of this run is missing</h3>
          <p>It was resumed, and the span of its first part never arrived. Totals marked ≥ count only what did.</p>
        </div>
      )}
      <Scores scores={run.scores} />
      {Object.entries(spansByTitle).map(
        ([title, spans]) =>
          spans.length > 0 && (
            <Section key={title} title={title}>
              <SpanList tree={tree} spans={spans} onSelect={({ id }) => select({ span: id })} />
            </Section>
          ),
      )}
      <LinkedItems items={run.linkedItems} sort={sort} select={select} />
      {skippedSteps.length > 0 && (
        <Section title={outcome === 'unfinished' ? 'Has not run' : 'Did not run'}>
          <ul className="reasons">
            {rootCauses.slice(0, MAX_ROOT_CAUSES).map((step) => (
              <li key={step.id}>
                <button onClick={() => select({ step: [step.id] })}>
                  <b>{step.id}</b>
                  <span>
                    <Sentence text={step.why!} />
                    {stepsByBlocker.has(step.id) && (
                      <Sentence
                        text={` That also kept ${quoteAll(stepsByBlocker.get(step.id)!.map(({ id }) => id))} from running.`}
                      />
                    )}
                  </span>
                </button>
              </li>
            ))}
            {rootCauses.length > MAX_ROOT_CAUSES && (
              <li className="muted">And {formatCount(rootCauses.length - MAX_ROOT_CAUSES)} more, in the graph.</li>
            )}
          </ul>
        </Section>
      )}
    </>
  );
}

function Progress({ summary: { currentStep, end } }: { summary: RunSummary }): ReactNode {
  return (
    <div className="callout" data-state="running" role="note">
      <h3>
        {currentStep ? (
          <>
            In <code>{currentStep.name}</code> for <Elapsed since={currentStep.start} />
          </>
        ) : (
          'The run has not ended'
        )}
      </h3>
      <p>Its process last reported at {formatTime(end)}. If that process was killed, this is where the run stopped.</p>
    </div>
  );
}
