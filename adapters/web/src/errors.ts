/** In the order of the library's `ErrorCode`. */
export const errorCodes = [
  'invalid_argument',
  'stale_handle',
  'out_of_order',
  'limit',
  'out_of_memory',
  'unsupported',
] as const;

export type ErrorCode = (typeof errorCodes)[number];

/** Why a call failed. The call left everything as it was. */
export class SightlineError extends Error {
  override readonly name = 'SightlineError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function badArgument(message: string): SightlineError {
  return new SightlineError('invalid_argument', message);
}

/** WebAssembly would turn anything else into some integer, in silence. */
export function checkedCount(value: number, name: string): number {
  if (value >>> 0 === value) return value;
  throw badArgument(`${name} must be a whole number from 0 to 2^32 - 1, not ${String(value)}`);
}

export function checkedChoice(choices: readonly string[], value: string, name: string): number {
  const index = choices.indexOf(value);
  if (index < 0) throw badArgument(`${name} must be one of ${choices.join(', ')}, not ${value}`);
  return index;
}
