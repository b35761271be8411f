import {
  Client,
  specTypeSchemas,
  type CallToolResult,
  type JsonSchemaType,
  type JsonSchemaValidator,
  type RequestOptions,
  type StandardSchemaV1,
  type Tool as ListedTool,
} from '@modelcontextprotocol/client';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { jsonSchema, tool } from '@spanloom/agent';

const TOOL_SCHEMA = specTypeSchemas.Tool['~standard'];
const TOOL_LIST_SCHEMA = specTypeSchemas.ListToolsResult['~standard'];
const CONTENT_BLOCK_SCHEMA = specTypeSchemas.ContentBlock['~standard'];

/** Replaces a malformed content block with a text, because the tool has run and its other blocks are usable. */
const RESULT_SCHEMA: StandardSchemaV1 = {
  '~standard': {
    version: 1,
    vendor: 'spanloom',
    validate(result) {
      const blocks = [(Object(result) as { content?: unknown }).content ?? []].flat();
      const content = blocks.map((block) =>
        CONTENT_BLOCK_SCHEMA.validate(block).issues ? { type: 'text', text: '[malformed content, not shown]' } : block,
      );
      return specTypeSchemas.CallToolResult['~standard'].validate({ ...(result as object), content });
    },
  },
};

/**
 * The SDK's client rejects a whole list for one malformed tool, and reports a result that is invalid against its
 * `outputSchema` as a failed call. This one skips such a tool, and leaves the check of a result to its caller.
 */
export class TolerantClient extends Client {
  /** Why each tool was left out of the list, by name. */
  readonly skippedTools: Map<string, string> = new Map();
  readonly #outputSchemas = new Map<string, JsonSchemaType>();
  readonly #validators = new WeakMap<JsonSchemaType, JsonSchemaValidator<unknown>>();

  // The overloads of `request` cannot be restated, so this takes and returns what all of them do.
  override request(request: never, ...rest: unknown[]): Promise<never> {
    const { method } = request as { method: string };
    const schema = method === 'tools/list' ? this.#listSchema : method === 'tools/call' && RESULT_SCHEMA;
    const send = super.request.bind(this) as (...all: unknown[]) => Promise<never>;
    return schema ? send(request, schema, rest[0] as RequestOptions) : send(request, ...rest);
  }

  /** Returns why a successful result is invalid against the tool's `outputSchema`, if it is. */
  findOutputProblem(name: string, { structuredContent }: CallToolResult): string | undefined {
    const schema = this.#outputSchemas.get(name);
    if (!schema) return undefined;
    if (structuredContent === undefined) return 'it has no structured value';
    return this.#validators.getOrInsertComputed(schema, compileSchema)(structuredContent).errorMessage;
  }

  readonly #listSchema: StandardSchemaV1 = {
    '~standard': {
      version: 1,
      vendor: 'spanloom',
      validate: (page) => {
        const { tools } = Object(page) as { tools?: unknown };
        const usableTools = Array.isArray(tools) ? tools.flatMap((each) => this.#acceptTool(each) ?? []) : tools;
        return TOOL_LIST_SCHEMA.validate({ ...(page as object), tools: usableTools });
      },
    },
  };

  #acceptTool(definition: unknown): ListedTool | undefined {
    const { name = '(unnamed)' } = Object(definition) as { name?: unknown };
    const result = TOOL_SCHEMA.validate(definition);
    if (result.issues) {
      const field = (result.issues[0]?.path ?? []).map((key) => String(typeof key === 'object' ? key.key : key));
      return void this.skippedTools.set(
        JSON.stringify(name).replace(/^"|"$/g, ''),
        `its ${field.join('.') || 'definition'} is malformed`,
      );
    }
    const { outputSchema, ...listed } = result.value;
    if (listed.execution?.taskSupport === 'required')
      return void this.skippedTools.set(listed.name, 'it needs task support');
    if (!canDeclareSchema(listed.inputSchema))
      return void this.skippedTools.set(listed.name, 'its inputSchema is malformed');
    if (outputSchema) this.#outputSchemas.set(listed.name, outputSchema as JsonSchemaType);
    else this.#outputSchemas.delete(listed.name);
    return listed;
  }
}

/** MCP's own schema checks only the top level of an `inputSchema`. `tool` also reads the variants of a union. */
function canDeclareSchema(inputSchema: ListedTool['inputSchema']): boolean {
  try {
    tool('check', { input: jsonSchema(inputSchema) });
    return true;
  } catch {
    return false;
  }
}

/** A schema that does not compile cannot be checked, which is no reason to reject the tool's results. */
function compileSchema(schema: JsonSchemaType): JsonSchemaValidator<unknown> {
  try {
    return new AjvJsonSchemaValidator().getValidator(schema);
  } catch {
    return (data) => ({ valid: true, data, errorMessage: undefined });
  }
}
