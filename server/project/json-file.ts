import { readFileSync } from 'node:fs';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as v from 'valibot';
import { Lines } from '../syntax/lines';

/** Reads JSON, comments allowed, that must fit `schema`. Errors name the file and the place. */
export function readJsonFile<Schema extends v.GenericSchema>(file: string, schema: Schema): v.InferOutput<Schema> {
  const text = new TextDecoder().decode(readFileSync(file));
  const errors: ParseError[] = [];
  const content: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const { line, column } = new Lines(text).at(errors[0].offset);
    throw new Error(`${file}:${line}:${column} is not valid JSON: ${printParseErrorCode(errors[0].error)}.`);
  }
  const { success, output, issues } = v.safeParse(schema, content);
  if (!success) throw new Error(`${file}: ${v.getDotPath(issues[0]) ?? 'the file'}: ${issues[0].message}.`);
  return output;
}
