export interface Field {
  [keyword: string]: unknown;
  type?: string;
  description?: string;
  enum?: string[];
  default?: unknown;
}

/** An operation without its code. */
export interface CatalogEntry {
  name: string;
  summary: string;
  readOnly: boolean;
  rest?: string;
  page: boolean;
  tool?: { positional?: string; cli?: false; destructive?: boolean };
  input: { type: 'object'; properties: Record<string, Field>; required?: string[] };
}
