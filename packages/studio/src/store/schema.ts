import { ASCII_SYMBOLS } from '../search/tokens.ts';

/** ASCII "SPLS". Identifies a Studio database, so that another application's database is never modified. */
export const APPLICATION_ID = 0x53504c53;
export const FORMAT_VERSION = 3;

export const SCHEMA = `
  -- A trace is stale from when it gains spans until its runs are summarized again.
  -- Traces with the same item_id are attempts of one linked forEach item, and form one run.
  CREATE TABLE traces (
    id INTEGER PRIMARY KEY, trace_id TEXT NOT NULL UNIQUE, received REAL NOT NULL, stale INTEGER NOT NULL, item_id TEXT
  );
  CREATE INDEX traces_by_age ON traces (received);
  CREATE INDEX stale_traces ON traces (stale) WHERE stale;
  CREATE INDEX traces_by_item ON traces (item_id) WHERE item_id NOT NULL;

  CREATE TABLE resources (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE, hash TEXT NOT NULL, json TEXT NOT NULL, UNIQUE (trace, hash)
  );
  -- "SpanBlock" describes the columns. Each span is in exactly one block.
  CREATE TABLE blocks (
    id INTEGER PRIMARY KEY, trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE, resource TEXT NOT NULL,
    span_ids TEXT NOT NULL, outlines TEXT NOT NULL, line_indexes TEXT NOT NULL, words TEXT NOT NULL, records NOT NULL
  );
  CREATE INDEX blocks_by_trace ON blocks (trace);
  CREATE TABLE spans (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE, span_id TEXT NOT NULL, block INTEGER NOT NULL,
    PRIMARY KEY (trace, span_id)
  ) WITHOUT ROWID;

  -- "words" has the tokens of each searchable text, one text on each line.
  CREATE TABLE logs (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE, span_id TEXT NOT NULL, hash TEXT NOT NULL,
    words TEXT NOT NULL, record TEXT NOT NULL, UNIQUE (trace, span_id, hash)
  );
  CREATE TABLE scores (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE, id TEXT NOT NULL, json TEXT NOT NULL, UNIQUE (trace, id)
  );

  -- The tables from here to "definitions" are derived from those above.
  -- A run's key is its start time in microseconds, made unique. So every index lists runs in order of their start.
  CREATE TABLE runs (
    key INTEGER PRIMARY KEY, trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE, id TEXT NOT NULL, run_id TEXT,
    name TEXT NOT NULL, session TEXT, outcome TEXT NOT NULL, batch_trace_id TEXT,
    summary TEXT NOT NULL, definitions TEXT NOT NULL, span_ids TEXT NOT NULL
  );
  CREATE INDEX runs_by_trace ON runs (trace);
  CREATE INDEX runs_by_name ON runs (name);
  CREATE INDEX runs_by_outcome ON runs (outcome);
  CREATE INDEX runs_by_run_id ON runs (run_id) WHERE run_id NOT NULL;
  CREATE INDEX runs_by_session ON runs (session) WHERE session NOT NULL;
  CREATE INDEX runs_by_batch ON runs (batch_trace_id) WHERE batch_trace_id NOT NULL;

  -- The latest score of each name. A boolean has the number 0 or 1, and the label "false" or "true".
  CREATE TABLE run_scores (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, name TEXT NOT NULL, number REAL, label TEXT, PRIMARY KEY (run, name)
  ) WITHOUT ROWID;
  CREATE INDEX run_scores_by_name ON run_scores (name);

  -- The end of a line is a token that no query has, so a phrase never matches across two texts.
  CREATE VIRTUAL TABLE run_words USING fts5 (
    words, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '${ASCII_SYMBOLS}\n'"
  );
  CREATE TRIGGER delete_run_words AFTER DELETE ON runs BEGIN DELETE FROM run_words WHERE rowid = old.key; END;

  -- One row for each definition that a process built. An absent signature, hash or instance is ''.
  CREATE TABLE definitions (
    id INTEGER PRIMARY KEY, workflow TEXT NOT NULL, signature TEXT NOT NULL, hash TEXT NOT NULL, instance TEXT,
    built REAL NOT NULL, used REAL NOT NULL, json TEXT NOT NULL
  );
  CREATE INDEX definitions_by_workflow ON definitions (workflow, instance, built);

  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT_VERSION};
`;
