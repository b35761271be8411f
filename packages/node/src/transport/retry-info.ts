// Reads `google.rpc.RetryInfo` from a gRPC error. Neither `@grpc/grpc-js` nor the OTLP packages decode status details.

const RETRY_INFO_TYPE = '/google.rpc.RetryInfo';

const VARINT = 0;
const LENGTH_DELIMITED = 2;

/** The values of a protobuf message, by field number. */
type Fields = Map<number, (number | Buffer)[]>;

/** Returns the delay in milliseconds that the `google.rpc.Status` in `status` requests, or `undefined` if it has none. */
export function readRetryDelay(status: Buffer): number | undefined {
  try {
    // Status { repeated Any details = 3 }, and Any { string type_url = 1; bytes value = 2 }.
    const details = (parseFields(status).get(3) ?? []).map(parseFields);
    const detail = details.find((any) => String(any.get(1)?.[0]).endsWith(RETRY_INFO_TYPE));
    if (!detail) return undefined;
    // RetryInfo { Duration retry_delay = 1 }, and Duration { int64 seconds = 1; int32 nanos = 2 }.
    const duration = parseFields(parseFields(detail.get(2)?.[0]).get(1)?.[0]);
    return Number(duration.get(1)?.[0] ?? 0) * 1000 + Number(duration.get(2)?.[0] ?? 0) / 1e6 || 0;
  } catch {
    return undefined;
  }
}

/** Throws if `message` is truncated, or has a wire type that these messages do not use. */
function parseFields(message: number | Buffer | undefined): Fields {
  const fields: Fields = new Map();
  if (!Buffer.isBuffer(message)) return fields;
  let offset = 0;
  const readVarint = (): number => {
    for (let value = 0, factor = 1; ; factor *= 128) {
      const byte = message.readUInt8(offset++);
      value += (byte & 127) * factor;
      if (byte < 128) return value;
    }
  };
  while (offset < message.length) {
    const tag = readVarint();
    const wireType = tag & 7;
    if (wireType !== VARINT && wireType !== LENGTH_DELIMITED) throw new RangeError(`Unexpected wire type ${wireType}`);
    const number = readVarint();
    fields.getOrInsert(tag >>> 3, []).push(wireType === VARINT ? number : message.subarray(offset, (offset += number)));
  }
  return fields;
}
