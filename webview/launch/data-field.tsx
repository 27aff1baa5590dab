import type { VNode } from 'preact';
import { type PatternName, patternNames } from '../../model/data/patterns';
import type { LaunchTexture } from '../../model/launch';
import { Select } from '../controls/inputs';
import { baseName } from '../controls/notice';
import { send } from '../host';
import { bound, Field } from './field';

type Data = LaunchTexture['data'];
type Option = PatternName | 'present' | 'choose';

function describeData(data: Data): string {
  if (data.kind === 'file') return baseName(data.path);
  if (data.kind === 'buffer') return `Buffer ${data.name}`;
  return data.kind === 'value' ? 'From the source' : 'Captured';
}

/** "testCard" is "Test card". */
function describePattern(pattern: PatternName): string {
  return pattern[0]!.toUpperCase() + pattern.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

export function DataField({ path, data }: { path: string; data: Data }): VNode {
  const value: Option = data.kind === 'pattern' ? data.pattern : 'present';
  const describe = (option: Option): string =>
    option === 'choose' ? 'Choose a file…' : option === 'present' ? describeData(data) : describePattern(option);
  const choose = (option: Option): void => {
    if (option === 'choose') send({ kind: 'chooseFile', path });
    else if (option !== 'present') send({ kind: 'set', path, value: { kind: 'pattern', pattern: option } });
  };
  return (
    <Field label="Data" path={path}>
      <Select<Option>
        {...bound<Option>('Data', path, value)}
        options={[...(value === 'present' ? [value] : []), ...patternNames, 'choose']}
        describe={describe}
        onChange={choose}
      />
    </Field>
  );
}
