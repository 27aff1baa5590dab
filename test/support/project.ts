import { Project, type ProjectOptions } from '../../server/project/project';

/** The files of a fixture by path. A line `//- name.cu` starts /project/name.cu; text before any is main.cu. */
export function filesOf(fixture: string) {
  const [first = '', ...rest] = fixture.split(/^[ \t]*\/\/- (\S+)[ \t]*\r?\n/m);
  const files = new Map(rest.length === 0 || first.trim() ? [['/project/main.cu', first]] : []);
  for (let at = 0; at < rest.length; at += 2) files.set(`/project/${rest[at]}`, rest[at + 1]!);
  return files;
}

export function projectOf(fixture: string, options?: ProjectOptions) {
  const project = new Project(options);
  for (const [file, text] of filesOf(fixture)) project.setFile(file, text);
  return project;
}
