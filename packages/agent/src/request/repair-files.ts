import { SpanloomError } from '@spanloom/sink';
import { toFile } from '../messages/file-data.ts';
import { createFilePlaceholder, createTextPart, getPartsText, mapFiles, mapParts } from '../messages/parts.ts';
import { loadProviderUtils } from '../messages/provider-utils.ts';
import type { Message, Part, PartOfType } from '../messages/types.ts';
import type { TargetModel } from './provider-traits.ts';

type FilePart = PartOfType<'file'>;

/** The types whose signatures are long enough to outweigh a declared type. */
const VISUAL_TYPE = /^(image(\/|$)|application\/pdf$)/;

/**
 * Gives each file the media type of its bytes, and checks that `model` can fetch each URL. One that it cannot throws
 * `unsupported_url` in a user message from `inputIndex` on. Any other becomes text, or it would fail every later turn.
 */
export async function repairFiles(
  messages: readonly Message[],
  model: TargetModel,
  inputIndex: number,
): Promise<Message[]> {
  const { detectMediaType, isUrlSupported } = await loadProviderUtils();
  const supportedUrls = (await model.supportedUrls) ?? {};

  function correctMediaType(file: FilePart): FilePart {
    const { data, mediaType: declared } = file;
    if (data.type !== 'data' || !(VISUAL_TYPE.test(declared) || declared === 'application/octet-stream')) return file;
    try {
      const mediaType = detectMediaType({ data: data.data }) ?? '';
      return VISUAL_TYPE.test(mediaType) && mediaType !== declared ? { ...file, mediaType } : file;
    } catch {
      // The data is not base64, which is for the provider to report.
      return file;
    }
  }

  function repairFile(source: FilePart, isInput: boolean): Part {
    const file = source.data.type === 'url' ? { ...source, ...toFile(source.data, source.mediaType) } : source;
    const { data, mediaType } = file;
    if (data.type !== 'url') return correctMediaType(file);
    if (Object.keys(supportedUrls).length === 0 || isUrlSupported({ url: data.url.href, mediaType, supportedUrls }))
      return source;
    if (!isInput) return createFilePlaceholder(file, `is at ${data.url.href}, and the model cannot fetch it`);
    const message = `"${model.modelId}" cannot fetch a file of the type ${mediaType} from this ${data.url.protocol} URL, and Spanloom downloads no files. Pass its bytes instead.`;
    throw new SpanloomError('unsupported_url', message, { quotesData: true });
  }

  return messages.map((message, index) =>
    mapFiles(message, (file) => repairFile(file, message.role === 'user' && index >= inputIndex)),
  );
}

/** Moves the images and PDFs of each tool message to a user message after it. Other files become placeholders. */
export function moveFilesOutOfResults(messages: readonly Message[]): Message[] {
  return messages.flatMap((message): Message[] => {
    if (message.role !== 'tool') return [message];
    const attachments: FilePart[] = [];
    function takeFile(part: Part): Part {
      if (part.type !== 'file') return part;
      if (part.data.type === 'text') return createTextPart(part.data.text);
      if (!VISUAL_TYPE.test(part.mediaType)) return createFilePlaceholder(part, 'cannot be shown to the model');
      return createFilePlaceholder(part, `is attachment ${attachments.push(part)} of the next message`);
    }
    const withoutFiles = mapParts(message, (part) => {
      if (part.type !== 'tool-result' || part.output.type !== 'content') return part;
      return { ...part, output: { type: 'text', value: getPartsText(part.output.value.map(takeFile)) } };
    });
    if (attachments.length === 0) return [withoutFiles];
    return [
      withoutFiles,
      { role: 'user', content: [createTextPart('Attachments of the tool results:'), ...attachments] },
    ];
  });
}
