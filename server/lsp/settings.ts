// The editor's own settings. What the command line must share with it stands in texelscope.json.
import * as v from 'valibot';

const feature = v.fallback(v.object({ enabled: v.boolean() }), { enabled: true });

const schema = v.object({
  inlayHints: feature,
  codeLens: feature,
  diagnostics: v.fallback(v.object({ scope: v.picklist(['auto', 'workspace', 'openFiles']) }), { scope: 'auto' }),
});

export type EditorSettings = v.InferOutput<typeof schema>;

/** Whatever is missing or wrong takes its default. */
export function editorSettings(given?: unknown): EditorSettings {
  return v.parse(schema, Object(given));
}
