const TELEMETRY_SETTING = /^(OTEL|LANGSMITH|LANGCHAIN|LANGFUSE|WANDB|WEAVE|WF|DD|OPENAI|MASTRA)_/;

/** The environment of measured processes: without the user's API keys and endpoints, and with usage reporting off. */
export const ENVIRONMENT: NodeJS.ProcessEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !TELEMETRY_SETTING.test(name))),
  NODE_ENV: 'production',
  DO_NOT_TRACK: '1',
  LANGSMITH_TRACING: 'false',
  MASTRA_TELEMETRY_DISABLED: '1',
  MASTRA_OFFLINE: '1',
  MASTRA_AUTO_REFRESH_PROVIDERS: 'false',
};
