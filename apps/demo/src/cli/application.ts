import { join } from 'node:path';
import type { Agent, LanguageModel } from '@spanloom/agent';
import { mcpTools } from '@spanloom/mcp';
import { createTelemetry, otlp, type Telemetry, type TelemetryOptions } from '@spanloom/node';
import type { Store } from '@spanloom/workflow';
import { createChatAgent } from '../desk/chat-agent.ts';
import { createHelpCentre } from '../desk/help-centre.ts';
import { createSampleShop } from '../desk/shop.ts';
import { createSupportDesk, type SupportDesk } from '../desk/support-desk.ts';
import type { Arguments } from './arguments.ts';
import { formatCount, printStatus } from './terminal.ts';

/** The workflow and the services that it runs with. */
export interface Application {
  readonly desk: SupportDesk;
  /** Creates a variant of `desk` whose agent has other instructions. */
  readonly createDesk: (instructions: string) => SupportDesk;
  readonly chatAgent: Agent;
  readonly telemetry: Telemetry;
  readonly store: Store;
  readonly studioUrl: string | undefined;
  readonly args: Arguments;
}

export interface ApplicationOptions extends Pick<Application, 'store' | 'studioUrl' | 'args'> {
  readonly model: LanguageModel;
  /** Whether there are too many tickets to print a trace for each. */
  readonly isLargeBatch: boolean;
}

export async function withApplication<T>(
  options: ApplicationOptions,
  useApplication: (app: Application) => Promise<T>,
): Promise<T> {
  const { model, args } = options;
  const telemetry = createTelemetry({
    serviceName: process.env.OTEL_SERVICE_NAME || 'support-desk',
    content: args.content,
    ...getExportOptions(options),
  });
  // The MCP server runs in this process, so that the printed trace has the client and server span of each call.
  const server = createHelpCentre(telemetry);
  try {
    const help = await mcpTools(await server.listen());
    const shop = createSampleShop(join(args.data, 'refunds'));
    const createDesk = (instructions?: string): SupportDesk => createSupportDesk(model, shop, help, instructions);
    const chatAgent = createChatAgent(model, shop, help.tools);
    return await useApplication({ ...options, desk: createDesk(), createDesk, chatAgent, telemetry }).finally(
      help.close,
    );
  } finally {
    await server.close();
    const { delivered, dropped, pending } = await telemetry.shutdown();
    const lossNotice = dropped + pending > 0 ? ` ${formatCount(dropped + pending, 'span')} did not arrive.` : '';
    if (hasOtlpEndpoint()) printStatus(`Sent ${formatCount(delivered, 'span')} over OTLP.${lossNotice}`);
  }
}

function hasOtlpEndpoint(): boolean {
  return Boolean(process.env.OTEL_EXPORTER_OTLP_ENDPOINT || process.env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT);
}

/** Without `to`, telemetry is exported to the endpoint in the environment, or else printed to the terminal. */
function getExportOptions({ args, studioUrl, isLargeBatch }: ApplicationOptions): TelemetryOptions {
  if (studioUrl)
    return { to: [otlp({ url: studioUrl, protocol: 'http/protobuf' }), ...(hasOtlpEndpoint() ? [otlp()] : [])] };
  // In the terminal, the traces of an evaluation would hide its tables.
  if (args.command.name === 'eval' && !hasOtlpEndpoint()) return { to: [] };
  if (!isLargeBatch || hasOtlpEndpoint()) return {};
  printStatus('With this many tickets, only the traces of failures are printed. The metrics count them all.');
  return { sampler: 0, keep: { failed: true } };
}
