export { cutText } from './truncation.ts';
export { createMasker, type Masker, type RedactionRule } from './masker.ts';
export { cutJson, toJson, type JsonOptions } from './to-json.ts';
