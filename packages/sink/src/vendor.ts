// Helpers that the vendor destinations share. This subpath is internal, and may change in any minor version.
export { mergeDefined, parseJsonString, parseObjectArray } from './vendor/attributes.ts';
export { createIndexedMessages } from './vendor/indexed-messages.ts';
export { getInputOutput, getInputOutputAsMessages } from './vendor/input-output.ts';
export { isRemoteUrl, VendorSettings } from './vendor/settings.ts';
export {
  createMetadataReader,
  getConversationId,
  getOperationName,
  getUsage,
  type Usage,
} from './vendor/span-fields.ts';
