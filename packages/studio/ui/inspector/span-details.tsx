import { SpanEvent } from '@spanloom/semconv';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatDuration } from '../../src/format.ts';
import { CONTENT_KEYS } from '../../src/trace/conventions.ts';
import { isMessageKey, readMessages, type Message } from '../../src/trace/messages.ts';
import type { SpanTree } from '../../src/trace/tree.ts';
import type { Attributes, Span, SpanDetail } from '../../src/trace/types.ts';
import { isHidden } from '../../src/trace/values.ts';
import { toRunHref } from '../shell/links.ts';
import type { SetSelection } from '../shell/selection.ts';
import { useApi } from '../shell/use-api.ts';
import { AttributeList, JsonView, Section, TruncatedText } from './content.tsx';
import { Conversation } from './conversation.tsx';
import { Failure } from './failure.tsx';
import { HiddenContent, isContentOmitted } from './hidden-content.tsx';
import { SpanList } from './span-list.tsx';

interface Props {
  traceId: string;
  span: Span;
  tree: SpanTree;
  select: SetSelection;
}

/** Returns `span` if it is an agent's, or the agent's span inside a step that is an agent. */
function findAgentSpan(span: Span, tree: SpanTree): Span | undefined {
  const candidates = span.executorType === 'agent' ? tree.children(span) : [span];
  return candidates.findLast(({ role }) => role === 'agent');
}

export function SpanDetails({ traceId, span, tree, select }: Props): ReactNode {
  const agent = findAgentSpan(span, tree);
  const { data: detail } = useApi<SpanDetail>(`spans/${traceId}/${span.id}`);
  const conversation = useApi<Message[]>(agent && `conversations/${traceId}/${agent.id}`);
  if (!detail || (agent && !conversation.data && !conversation.error)) return null;
  const { attributes, events, logs, links } = detail;
  const messages = conversation.data?.length ? conversation.data : readMessages(detail);
  const content = Object.entries(CONTENT_KEYS).flatMap(([title, keys]) => {
    const key = keys.find((candidate) => candidate in attributes && !isHidden(attributes[candidate]));
    // On a model call, these attributes repeat the messages.
    return key && !(span.role === 'model' && messages.length > 0) ? [{ title, key }] : [];
  });
  const hidden =
    Object.values(attributes).some(isHidden) ||
    (content.length + messages.length === 0 && isContentOmitted(span, tree));
  const isShown = (key: string): boolean =>
    content.some((entry) => entry.key === key) || (messages.length > 0 && isMessageKey(key));
  const otherAttributes = Object.fromEntries(Object.entries(attributes).filter(([key]) => !isShown(key)));
  const linkedSpans = (span.links ?? []).flatMap(
    (id) => tree.closest(tree.get(id), (candidate) => candidate.role !== 'send') ?? [],
  );
  const externalLinks = links.filter((link) => link.traceId !== traceId || !tree.get(link.id));

  return (
    <>
      {span.error && <Failure type={span.error} detail={detail} />}
      {messages.length > 0 && (
        <Section title="Conversation">
          <Conversation messages={messages} />
        </Section>
      )}
      {content.map(({ title, key }) => (
        <Section key={key} title={title}>
          <JsonView value={attributes[key]} />
        </Section>
      ))}
      {hidden && <HiddenContent attributes={attributes} />}
      {links.length > 0 && (
        <Section title="Links">
          <SpanList tree={tree} spans={linkedSpans} onSelect={({ id }) => select({ span: id })} />
          {externalLinks.map((link, index) => (
            <Link key={index} className="link" href={toRunHref(`${link.traceId}-${link.id}`, link.id)}>
              Span {link.id}, in another run
            </Link>
          ))}
        </Section>
      )}
      <TimedEntries
        title="Logs"
        since={span.start}
        items={logs.map(({ time, level, name, body, attributes: fields }) => ({
          time,
          level,
          fields,
          text: typeof body === 'string' ? body : body === null ? (name ?? '') : JSON.stringify(body),
        }))}
      />
      <TimedEntries
        title="Events"
        since={span.start}
        items={events.map(({ time, name, level, attributes: fields }) => ({
          time,
          fields,
          text: name,
          level: level ?? (name === SpanEvent.retry ? 'warn' : undefined),
        }))}
      />
      <Section title="Attributes">
        <AttributeList attributes={otherAttributes} />
      </Section>
      <details>
        <summary>Ids and resource</summary>
        <AttributeList
          attributes={{
            trace: traceId,
            span: span.id,
            name: span.name,
            kind: detail.kind,
            start: new Date(span.start).toISOString(),
            ...detail.resource,
          }}
        />
      </details>
    </>
  );
}

interface TimedEntry {
  time: number;
  text: string;
  level: string | undefined;
  fields: Attributes;
}

function TimedEntries({ title, since, items }: { title: string; since: number; items: TimedEntry[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      <ol className="timed-entries">
        {items.map(({ time, text, level, fields }, index) => (
          <li key={index}>
            <div>
              {level && (
                <span className="level" data-level={level}>
                  {level}
                </span>
              )}
              <span>
                <TruncatedText text={text} />
              </span>
              <time>+{formatDuration(Math.max(0, time - since))}</time>
            </div>
            <AttributeList attributes={fields} />
          </li>
        ))}
      </ol>
    </Section>
  );
}
