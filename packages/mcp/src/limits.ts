/** Fits a 20 MB file in base64. The SDK's default limits are too small for a photo. */
export const MAX_MESSAGE_BYTES: number = 32 * 2 ** 20;
