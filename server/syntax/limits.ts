/** Past these, code is left unread. Each is far above what people write; docs/limits.md lists them. */
export const limits = {
  /** Brackets, syntax nodes, macro calls or namespaces inside one another. */
  nesting: 400,
  /** Tokens of one `#` line. */
  directiveTokens: 100_000,
  /** Tokens handled to expand one macro call. */
  macroCallTokens: 400_000,
  /** The same for all the calls of a file, beyond `smallMacroCallTokens` for each. */
  macroFileTokens: 4_000_000,
  smallMacroCallTokens: 200,
  includeDepth: 200,
  /** Directives run for one file, those of its headers included. */
  directives: 1_000_000,
  /** Characters of one braced initial value. A longer table reads as an unknown value. */
  tableLength: 16_384,
  /** Characters of one function body or declaration, not counting its tables. */
  declarationLength: 1_000_000,
  /** Tokens of one statement or declaration, not counting the blocks and function bodies in it. */
  statementTokens: 100_000,
  /** Choices of `#if` arms tried for one file. */
  readings: 512,
  /** Characters of a file, times the choices tried. */
  readingsLength: 32_000_000,
  /** Declarations at namespace scope in one file. */
  declarations: 100_000,
} as const;
