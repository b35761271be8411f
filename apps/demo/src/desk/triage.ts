import { executor } from '@spanloom/workflow';

export interface Ticket {
  readonly text: string;
  readonly orderId: string | undefined;
}

type Screened = { kind: 'spam' } | { kind: 'genuine'; text: string };

const SPAM_PATTERNS = [/\${3}/, /click here/i, /you(?: have|'ve) won/i, /\bprize\b/i, /\b(?:lottery|casino|crypto)/i];

/** Matches "order A1001", "order no. 4471" and "order #X-12", and the shop's own ids anywhere in the text. */
const ORDER_ID = /\border(?: (?:number|no\.?|id))?(?: is)?[ :#]{1,3}([a-z]{0,4}-?\d[\w-]{0,20})|\b(A\d{4})\b/i;

export const screen = executor('screen', (text: string): Screened => {
  // Two matches are required, because a customer may write "it says click here".
  const isSpam = SPAM_PATTERNS.filter((pattern) => pattern.test(text)).length >= 2;
  return isSpam ? { kind: 'spam' } : { kind: 'genuine', text };
});

export const discard = executor('discard', () => '(none: closed as spam)');

export const triage = executor('triage', ({ text }: { text: string }, ctx): Ticket => {
  const orderId = findOrderId(text);
  // Log records are exported unredacted, so this one contains no text from the ticket.
  ctx.log.info('triaged', { 'desk.has_order': orderId !== undefined });
  return { text, orderId };
});

export function findOrderId(text: string): string | undefined {
  const [, labelledId, bareId] = ORDER_ID.exec(text) ?? [];
  return (labelledId ?? bareId)?.toUpperCase();
}

export function hasOrderId(ticket: Ticket): ticket is Ticket & { orderId: string } {
  return ticket.orderId !== undefined;
}
