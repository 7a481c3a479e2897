// The build puts this in place of the MCP SDK's own platform file. That one brings a whole JSON Schema compiler, which
// only checks a person's answers to a server's forms. This server shows none.
export { default as process } from 'node:process';

export class DefaultJsonSchemaValidator {}
