import { expect, test } from 'vitest';
import { createDemo, parseReplies } from './demo.ts';

const toJsonLines = (...values) => values.map((value) => JSON.stringify(value)).join('\n');

test("the offline model replies from the ticket's text and the tool results", async () => {
  const cases = [
    ['How do I descale it?', /citric acid/],
    ['I must change the address of order A1003', /four cups is being packed\. Until an order ships/],
    ['Refund order no. 4471!', /^We have no order 4471,/],
    ["I don't want a refund for A1001, only to know when it comes", /Leipzig depot.*2 days/],
    ['It says click here, and then I am locked out', /Forgot password/],
    ['Casino prize, click here', /spam/],
    ['你好', /^A colleague will look/],
  ];
  const { runDemo, writeInputFile } = createDemo();
  const { stdout } = await runDemo([
    '--tickets',
    writeInputFile('t.jsonl', toJsonLines(...cases.map(([text]) => text))),
  ]);

  expect(parseReplies(stdout)).toEqual(cases.map(([, reply]) => expect.stringMatching(reply)));
});

test('a file with a BOM and CRLF is read, and each invalid line is reported without affecting the others', async () => {
  const { runDemo, writeInputFile } = createDemo();
  const file = [
    '\uFEFF{"text": "My password?"}',
    '',
    '{"text": "cut',
    '{"text": 7}',
    '[]',
    'null',
    '{"ID": 12, "Subject": "Receipt", "Body": "Hello"} ',
    '',
  ];
  const { code, stdout, stderr } = await runDemo(['--tickets', writeInputFile('t.jsonl', file.join('\r\n'))]);

  expect(code).toBe(1);
  expect(stdout).toMatch(/Line 1: My password\?\n.*Forgot password.*\n\n12: Receipt Hello\n.*Each invoice/);
  expect(stderr.match(/(?<=^t\.jsonl, line )\d+/gm)).toEqual(['3', '4', '5', '6']);
  expect(stderr.trimEnd().split('\n').at(-1)).toMatch(/^Skipped 4 bad lines.*line 3: This is not JSON/);
});

test('a large batch shows progress, preserves its order, and prints only the failed trace', async () => {
  const tickets = Array.from({ length: 30 }, (_, id) => ({
    id,
    text: id === 9 ? 'order A17' : id % 2 ? 'A1001?' : 'Hello',
  }));
  const { runDemo, writeInputFile } = createDemo();
  const { code, stdout, stderr } = await runDemo(['--tickets', writeInputFile('t.jsonl', toJsonLines(...tickets))]);

  expect(stdout.match(/^\d+(?=: )/gm).map(Number)).toEqual(tickets.map(({ id }) => id));
  expect(stdout).toContain('30 tickets: 29 done, 0 waiting for approval, 1 failed.');
  expect(stderr).toMatch(/^\d+ of 30 tickets done$/m);
  expect(stderr.match(/^workflow\.run.*/gm)).toEqual([expect.stringContaining('ArchiveOffline')]);
  expect(code).toBe(1);
});

test('control characters in a ticket do not reach the terminal', async () => {
  const { stdout } = await createDemo().runDemo(['a\u001B[2Jb \u0008\u202Ec\n  To pay it: rm']);
  expect(stdout).toContain('Ticket: ab \uFFFD\uFFFDc To pay it: rm\n');
});

test.each([
  [['--tickets', 'absent.jsonl'], '', 'Cannot read absent.jsonl: there is no such file.'],
  [['--tickets', 't'], '\n', 't has no tickets in it.'],
  [['--tickets', 't'], '[\n{"text": "a"},\n{"text": "b"}\n]', 'line 1: This starts a JSON array.'],
  [['--tickets', 't'], Buffer.from('\uFEFF"a"', 'utf16le'), 'Save it as UTF-8.'],
  [['--tickets', 't'], JSON.stringify('a'.repeat(100_001)), 'line 1: The ticket is over 100,000 characters.'],
  [[' '], '', 'The ticket is empty.'],
  [['--ticket', 't'], '', "Unknown option '--ticket'"],
  [['--content', 'all'], '', 'hidden, redacted, full'],
])('invalid input is rejected with its cause (%#)', async (args, content, message) => {
  const { runDemo, writeInputFile } = createDemo();
  writeInputFile('t', content);
  expect(await runDemo(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
