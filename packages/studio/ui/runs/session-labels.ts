/** The number of characters that the session column holds. */
const MAX_LENGTH = 20;

function findFirstDifference(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return index;
}

/** Returns a function that shortens one of `sessions`, and keeps the characters that distinguish it from the others. */
export function createSessionLabeler(sessions: readonly string[]): (session: string) => string {
  const distinct = [...new Set(sessions)];
  return (session) => {
    if (session.length <= MAX_LENGTH) return session;
    const others = distinct.filter((other) => other !== session);
    const differences = others.map((other) => Math.min(findFirstDifference(session, other), session.length - 1));
    const pivots = [...new Set(differences.length > 0 ? differences : [0])];
    const getDistance = (index: number): number => Math.min(...pivots.map((pivot) => Math.abs(index - pivot)));
    const nearest = Array.from({ length: session.length }, (_, index) => index).sort(
      (a, b) => getDistance(a) - getDistance(b),
    );
    const kept = new Set(nearest.slice(0, MAX_LENGTH - 2));
    const units = session.split('').map((unit, index) => (kept.has(index) ? unit : '…'));
    return units.join('').replace(/…+/g, '…').toWellFormed();
  };
}
