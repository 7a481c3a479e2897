import * as z from 'zod';
import type { CatalogEntry, Field } from '../../protocol/catalog.ts';
import type { Operation } from '../operation.ts';
import { operations } from './index.ts';

/** Bounds are checked by the hub and named in its errors; listing them would cost every agent on every turn. */
function fieldOf({ type, description, enum: choices, default: fallback }: z.core.JSONSchema.JSONSchema): Field {
  return { type, description, enum: choices, default: fallback } as Field;
}

/** The table as plain data. The build stores it, so the CLI and the MCP server start without loading any handler. */
export function catalog(): CatalogEntry[] {
  return Object.entries(operations as Record<string, Operation>).map(([name, operation]) => {
    const { summary, readOnly, rest, page = false, tool, input } = operation;
    const { properties = {}, required } = z.toJSONSchema(input, { io: 'input' });
    const fields = Object.entries(properties).map(([field, schema]) => [
      field,
      fieldOf(schema as z.core.JSONSchema.JSONSchema),
    ]);
    if (page) fields.push(['tab', { type: 'string' }]);
    return {
      name,
      summary,
      readOnly,
      rest,
      page,
      tool,
      input: { type: 'object', properties: Object.fromEntries(fields), required },
    };
  });
}
