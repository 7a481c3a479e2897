export const HTTP_STATUS = {
  bad_input: 400,
  invalid: 400,
  no_token: 401,
  forbidden: 403,
  eval_off: 403,
  not_found: 404,
  held: 409,
  conflict: 409,
  port_taken: 409,
  too_large: 413,
  too_many: 429,
  cancelled: 499,
  internal: 500,
  agent_failed: 502,
  storage: 507,
  no_tab: 503,
  no_hub: 503,
  disconnected: 503,
  timeout: 504,
} as const;

export type ErrorCode = keyof typeof HTTP_STATUS;

/** An error as it travels, by REST or over a socket. */
export interface ErrorBody {
  error: string;
  code: ErrorCode;
}

/** The one error type. Its message is the cause, then the next step. */
export class DeixisError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, cause: string, nextStep?: string) {
    super(nextStep ? `${cause} ${nextStep}` : cause);
    this.code = code;
  }
}

export function errorBody(thrown: unknown): ErrorBody {
  if (thrown instanceof DeixisError) return { error: thrown.message, code: thrown.code };
  return { error: thrown instanceof Error ? thrown.message : String(thrown), code: 'internal' };
}

export function httpStatus(code: ErrorCode): number {
  return Object.hasOwn(HTTP_STATUS, code) ? HTTP_STATUS[code] : 500;
}

export function hasCode(thrown: unknown, ...codes: string[]): boolean {
  return codes.includes((thrown as { code?: string } | undefined)?.code ?? '');
}
