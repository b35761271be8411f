export { langfuse, type LangfuseOptions } from './langfuse.ts';
