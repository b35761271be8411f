// Scores a span of another process, then exits. Arguments: how to exit, the ids, then the URLs of OTLP and the three vendors.
import { datadog } from '@spanloom/datadog';
import { langfuse } from '@spanloom/langfuse';
import { createTelemetry, otlp } from '@spanloom/node';
import { weave } from '@spanloom/weave';

const [ending, traceId, spanId, otlpUrl, langfuseUrl, weaveUrl, datadogUrl] = process.argv.slice(2);
const telemetry = createTelemetry({
  serviceName: 'helpdesk',
  content: 'full',
  to: [
    otlp({ url: otlpUrl }),
    langfuse({ url: langfuseUrl, publicKey: 'pk-lf-a', secretKey: 'sk-lf-a' }),
    weave({ url: weaveUrl, apiKey: 'wandb-a', project: 'team/desk' }),
    datadog({ url: datadogUrl, apiKey: 'dd-a' }),
  ],
});
telemetry.score({ traceId, spanId }, { name: 'helpful', value: true, comment: 'Solved it' });
if (ending === 'exit') process.exit(3);
if (ending === 'flush') console.log(JSON.stringify(await telemetry.flush({ timeout: 50_000 })));
