import * as v from 'valibot';
import { severities } from '../rules/finding';

export const settingsFileName = 'texelscope.json';

function listOf(description: string): v.GenericSchema<string[] | undefined, string[]> {
  return v.optional(v.pipe(v.array(v.pipe(v.string(), v.nonEmpty())), v.description(description)), []);
}

/** The project file that the editor and the command line share. */
export const settingsSchema = v.strictObject(
  {
    $schema: v.optional(v.string()),
    version: v.optional(
      v.pipe(v.literal(1, 'this version needs a newer Texelscope'), v.description('The version of this file format.')),
    ),
    rules: v.optional(
      v.pipe(
        v.record(v.string(), v.picklist([...severities, 'off'])),
        v.description('The severity of each rule that should differ from its default, or "off".'),
      ),
      {},
    ),
    exclude: listOf('Globs of files and folders, relative to this file, that are neither checked nor migrated.'),
    includePaths: listOf('Folders to search for headers, relative to this file.'),
    defines: listOf('Macros to define, as NAME or NAME=value.'),
    compileCommands: v.optional(
      v.pipe(
        v.string(),
        v.description('The path of compile_commands.json, if it is not beside this file or in a build folder there.'),
      ),
    ),
  },
  ({ expected, received }) => (expected === 'never' ? `there is no setting ${received}` : 'it must hold an object'),
);

export type Settings = v.InferOutput<typeof settingsSchema>;

export const defaultSettings: Settings = v.parse(settingsSchema, {});
