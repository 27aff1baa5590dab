// Writes the JSON schemas by which an editor completes and checks Texelscope's files.
import { writeFileSync } from 'node:fs';
import { toJsonSchema, type JsonSchema } from '@valibot/to-json-schema';
import { launchFileSchema } from '../server/kernel/launch-file';
import { settingsSchema } from '../server/project/settings';
import { ruleIds } from '../server/rules';

function write(name: string, schema: JsonSchema): void {
  const content = { ...schema, allowComments: true, allowTrailingCommas: true };
  writeFileSync(`dist/${name}.schema.json`, JSON.stringify(content, undefined, 2));
}

const settings = toJsonSchema(settingsSchema, { typeMode: 'input' });
// The reader takes any rule's name, so that a file still opens in a release without that rule. The editor is stricter.
Object.assign(settings.properties!.rules!, { propertyNames: { enum: ruleIds } });
write('settings', settings);
write('launch', toJsonSchema(launchFileSchema, { typeMode: 'input' }));
