import type { Page } from 'playwright-core';

export interface LaunchOptions {
  folder: string;
  vsix: string;
  /** The folder of an extension to load beside the installed one. */
  driver: string;
  /** Arguments that desktop VS Code and code-server share. */
  profileArguments: string[];
  trusted: boolean;
  env: Record<string, string>;
}

export interface EditorWindow {
  page: Page;
  close(): Promise<void>;
}
