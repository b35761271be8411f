import { readDefinition, removeFunctionNames, type Definition } from '../graph/definition.ts';
import type { Span } from '../trace/types.ts';
import type { Database } from './database.ts';

/** Saves the definition on a build span, unless it repeats the previous one of its process. */
export function saveDefinition(db: Database, span: Span, json: string, now: number): void {
  const { workflow = '', signature = '', definitionHash = '', instance = '', start } = span;
  const [previous] = db.getRows<{ id: number; json: string }>(
    `SELECT id, json FROM definitions WHERE workflow = ? AND instance = ? AND signature = ? AND hash = ? AND built <= ?
     ORDER BY built DESC, id DESC LIMIT 1`,
    workflow,
    instance,
    signature,
    definitionHash,
    start,
  );
  if (previous?.json === json) return void db.run('UPDATE definitions SET used = ? WHERE id = ?', now, previous.id);
  const sql = 'INSERT INTO definitions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)';
  db.run(sql, workflow, signature, definitionHash, instance, start, now, json);
}

interface Candidate {
  id: number;
  hash: string;
  instance: string | null;
  built: number;
}

interface Candidates {
  /** In the order in which they were built. */
  rows: Candidate[];
  /** They are known to come from the code that emitted the span. Otherwise only their structure is the same. */
  isExact: boolean;
}

/** Finds the definition that a span's workflow had. It caches, so it must not outlive one query. */
export class DefinitionResolver {
  readonly #db: Database;
  readonly #candidates = new Map<string, Candidates>();
  readonly #definitions = new Map<number, Definition | undefined>();

  constructor(db: Database) {
    this.#db = db;
  }

  findId(span: Span): number | undefined {
    const { rows } = this.#findCandidates(span);
    return (rows.findLast(({ built }) => built <= span.start) ?? rows[0])?.id;
  }

  find(span: Span): Definition | undefined {
    const id = this.findId(span);
    if (id === undefined) return undefined;
    const definition = this.#definitions.getOrInsertComputed(id, () =>
      readDefinition(this.#db.getValue('SELECT json FROM definitions WHERE id = ?', id)),
    );
    return definition && !this.#findCandidates(span).isExact ? removeFunctionNames(definition) : definition;
  }

  /** A signature omits function names, so an exact match needs the same hash or, without one, the same process. */
  #findCandidates({ workflow = '', signature = '', definitionHash = '', instance = '' }: Span): Candidates {
    return this.#candidates.getOrInsertComputed(`${signature}/${definitionHash}/${instance}/${workflow}`, () => {
      const rows = this.#db.getRows<Candidate>(
        `SELECT id, hash, instance, built FROM definitions WHERE workflow = ? AND ? IN ('', signature) ORDER BY built, id`,
        workflow,
        signature,
      );
      const matching = rows.filter((row) => (definitionHash ? row.hash === definitionHash : row.instance === instance));
      const exact = matching.length > 0 || definitionHash ? matching : rows.filter((row) => row.instance === null);
      return exact.length > 0 ? { rows: exact, isExact: true } : { rows, isExact: false };
    });
  }
}
