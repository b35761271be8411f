import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Hono } from 'hono';
import { build } from 'rolldown';

const UI_DIRECTORY = join(import.meta.dirname, '../../ui');

const STATIC_FILES = [
  ['/', 'index.html', 'text/html'],
  ['/style.css', 'style.css', 'text/css'],
  ['/icon.svg', 'icon.svg', 'image/svg+xml'],
] as const;

/** Bundles the page in memory, so that an edit needs only a restart. */
export async function createPageRoutes(): Promise<Hono> {
  const { output } = await build({
    input: join(UI_DIRECTORY, 'main.tsx'),
    platform: 'browser',
    transform: { define: { 'process.env.NODE_ENV': '"production"' } },
    checks: { moduleLevelDirective: false },
    output: { codeSplitting: false, minify: true },
    write: false,
  });
  const routes = new Hono();
  const addRoute = (path: string, body: string, mediaType: string): unknown =>
    routes.get(path, (c) => c.body(body, 200, { 'content-type': `${mediaType}; charset=utf-8` }));
  addRoute('/main.js', output[0].code, 'text/javascript');
  for (const [path, file, mediaType] of STATIC_FILES)
    addRoute(path, await readFile(join(UI_DIRECTORY, file), 'utf8'), mediaType);
  return routes;
}
