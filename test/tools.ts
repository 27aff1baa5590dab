// The programs that some tests need. `npm run test:tools` installs them.
import { homedir } from 'node:os';
import path from 'node:path';
import which from 'which';

export const projectRoot = path.resolve(import.meta.dirname, '..');
export const toolsFolder = path.join(homedir(), '.cache', 'texelscope');

export const chromiumPath = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => which.sync(name, { nothrow: true }))
  .find((found) => found !== null);

/** For `describe.skipIf`. Says what is missing, and fails under `.ci/run`, where nothing may be. */
export function lacks(tool: string, isPresent: unknown) {
  if (isPresent) return false;
  const message = `${tool} was not found. \`npm run test:tools\` installs it.`;
  if (process.env.TEXELSCOPE_REQUIRE_TOOLS) throw new Error(message);
  process.stderr.write(`Skipping tests: ${message}\n`);
  return true;
}
