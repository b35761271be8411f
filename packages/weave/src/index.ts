export { weave, type WeaveOptions } from './weave.ts';
