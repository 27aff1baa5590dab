import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';

const patterns = [
  '**/{Makefile,makefile,GNUmakefile,CMakeLists.txt,Makefile.am,SConstruct}',
  '**/*.{mk,cmake,vcxproj,props,pro,py}',
];

/** The build files and Python scripts under a folder, by path. */
export function readCompanionFiles(folder: string): Map<string, string> {
  const ignore = ['**/{node_modules,CMakeFiles,site-packages}'];
  const files = globSync(patterns, { cwd: folder, absolute: true, followSymbolicLinks: false, ignore });
  return new Map(files.sort().map((file) => [file, readFileSync(file, 'latin1')]));
}
