/** VS Code turns `[text](command:…)` in a notification into a link. A file's name must not get that far. */
export function inert(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}
