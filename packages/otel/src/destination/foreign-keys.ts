// The attributes and events in which other LLM instrumentation puts content.

/** Each pattern matches a key and everything under it, such as `llm.input_messages.0.message.content`. */
const CONTENT_KEYS = [
  // OpenTelemetry's GenAI conventions, in their current and earlier versions.
  /gen_ai\.(?:(?:input|output|request)\.messages|system_instructions|prompt|completion|content|choice|event\.content)/,
  /gen_ai\.tool\.(?:definitions|call\.(?:arguments|result)|arguments|result|input|output)/,
  /gen_ai\.(?:response\.(?:text|object|tool_calls)|retrieval\.(?:query|documents)|memory\.(?:query|records))/,
  /gen_ai\.(?:evaluation\.explanation|(?:task|guardrail)\.(?:input|output)|guardrail\.error\.message)/,
  // The AI SDK.
  /ai\.(?:prompt|request|response|result|toolCall|schema|values?|embeddings?|documents|ranking|decision|extraction)/,
  /ai\.settings\.(?:context|runtimeContext|headers)/,
  // OpenInference.
  /(?:input|output)\.(?:value|images|documents)|retrieval\.documents|reranker\.(?:query|(?:input|output)_documents)/,
  /llm\.(?:(?:input|output)_messages|prompts|choices|prompt_template|function_call|tools|invocation_parameters)/,
  /embedding\.(?:embeddings|text|vector|invocation_parameters)|tool\.(?:parameters|json_schema)/,
  /tool_call\.function\.arguments/,
  // OpenLLMetry.
  /traceloop\.(?:entity\.(?:input|output)|prompt\.template(?:_variables)?)|llm\.(?:request\.functions|completions)/,
  /db\.(?:vector\.)?query\.(?:embeddings|result|metadata_filter)|mcp\.response\.value/,
];

/** The structure that lies under those keys. */
const STRUCTURE_KEYS = [
  /.*\.\d+\.(?:message\.)?(?:role|finish_reason)/,
  /gen_ai\.prompt\.(?:name|version)|llm\.prompt_template\.version/,
  /ai\.(?:toolCall\.(?:id|name)|schema\.name|ranking\.type|(?:request|response)\.audio\.\w+)/,
  /ai\.response\.(?:id|model|timestamp|finishReason|usage(?:\..*)?|msTo\w+|avg\w+)/,
  /db\.(?:vector\.)?query\.result\.(?:matches_length|read_units|score|distance)/,
];

const joinPatterns = (patterns: readonly RegExp[]): string => patterns.map(({ source }) => source).join('|');

const CONTENT_KEY = new RegExp(`^(?!(?:${joinPatterns(STRUCTURE_KEYS)})$)(?:${joinPatterns(CONTENT_KEYS)})(?:\\.|$)`);

const LLM_NAMESPACE = /^(?:gen_ai|llm|openinference|traceloop|ai\.(?:operationId|model|usage|settings|telemetry))\b/;

/** Events, such as `gen_ai.user.message`, that hold content under plain keys, such as `content`. */
const CONTENT_EVENT = /^(?:gen_ai|llm|db\.query|pinecone\.query)\./;
const EVENT_STRUCTURE_KEY = /^(?:gen_ai\..*|role|id|index|finish_reason|event\.name|(?:error|exception)\.type)$/;

/** A provider's or a tool's error often quotes the request. */
const ERROR_TEXT_KEY = /^(?:exception\.(?:message|stacktrace)|error\.(?:message|stack))$/;

/** True if a span with an attribute or event of this name belongs to LLM instrumentation. */
export function isLlmKey(key: string): boolean {
  return LLM_NAMESPACE.test(key) || CONTENT_KEY.test(key);
}

/** True if `key` holds content on a span of LLM instrumentation, or on that span's event `eventName`. */
export function isContentKey(key: string, eventName?: string): boolean {
  if (CONTENT_KEY.test(key) || ERROR_TEXT_KEY.test(key)) return true;
  return eventName !== undefined && isContentEvent(eventName) && !EVENT_STRUCTURE_KEY.test(key);
}

export function isContentEvent(name: string): boolean {
  return CONTENT_EVENT.test(name);
}
