import { defineConfig, type OxlintOverride } from 'oxlint';

const source = ['syntax', 'project', 'flow', 'rules', 'migrate', 'kernel', 'lsp'].map((part) => `server/${part}`);
const engine = source.filter((part) => part !== 'server/lsp');

/** The direction of imports: each folder, and the others that it builds on. */
const layers: Record<string, readonly string[]> = {
  model: [],
  'server/syntax': [],
  'server/project': ['model', 'server/syntax', 'server/rules'],
  'server/flow': ['model', 'server/syntax'],
  'server/rules': ['model', 'server/syntax', 'server/project', 'server/flow', 'server/migrate'],
  'server/migrate': ['model', 'server/syntax', 'server/project', 'server/flow', 'server/rules'],
  'server/kernel': ['model', ...engine],
  'server/lsp': ['model', ...engine],
  native: ['model'],
  webview: ['model'],
  panel: ['model', 'server/kernel', 'native', 'webview'],
  client: ['model', 'server/project', 'server/kernel', 'server/lsp', 'native', 'webview', 'panel'],
  cli: ['model', ...source, 'native', 'panel'],
};

/** Packages, as regular expressions, and the only folders that may import them. */
const confined: Record<string, readonly string[]> = {
  '.*tree-sitter': ['server/syntax'],
  koffi: ['native'],
  vscode$: ['client'],
  'vscode-language': ['client', 'server/lsp'],
  'node:': [...source, 'server', 'native', 'panel', 'client', 'cli'],
  'node:child_process': ['native', 'cli'],
};

function restrict(files: string, folder: string, allowed: readonly string[]): OxlintOverride {
  const knowsServer = [folder, ...allowed].some((each) => each.startsWith('server'));
  const others = [...Object.keys(layers), ...(knowsServer ? [] : ['server'])];
  const folders = others.filter((other) => other !== folder && !allowed.includes(other));
  const packages = Object.entries(confined).filter(([, users]) => !users.includes(folder));
  const patterns = [
    ...folders.map((other) => ({
      regex: folder.startsWith('server') ? `^[./]+(server/)?${other.replace('server/', '')}(/|$)` : `^[./]+${other}/`,
      message: `${folder}/ does not build on ${other}/.`,
    })),
    ...packages.map(([name, users]) => ({ regex: `^${name}`, message: `That belongs in ${users.join(', ')}.` })),
  ];
  return { files: [files], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'import'],
  categories: { correctness: 'error' },
  ignorePatterns: ['dist', 'out'],
  rules: {
    eqeqeq: ['error', 'smart'],
    'prefer-const': 'error',
    // The compiler checks this too, and also sees uses through another instance.
    'no-unused-private-class-members': 'off',
  },
  overrides: [
    {
      files: ['{model,server,native,webview,panel,client,cli,scripts}/**'],
      rules: {
        'typescript/no-explicit-any': 'error',
        'typescript/explicit-function-return-type': ['error', { allowExpressions: true }],
      },
    },
    ...Object.entries(layers).map(([folder, allowed]) => restrict(`${folder}/**`, folder, allowed)),
    restrict('server/*.ts', 'server', ['model', ...engine]),
    // The panel's questions are typed once, where the runner answers them.
    restrict('webview/messages.ts', 'webview', ['model', 'native']),
  ],
});
