import { hash } from 'node:crypto';
import { escapeMarkup } from '../markup.ts';

/** A page on which nothing may load, and only its own style and script may apply. */
export function pageHtml(parts: Record<'title' | 'style' | 'script' | 'body', string>): string {
  const { title, style, script, body } = parts;
  const only = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;
  const policy = `default-src 'none'; style-src ${only(style)}; script-src ${only(script)}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeMarkup(title)}</title>
<style>${style}</style>
</head>
<body>
${body}
<script>${script}</script>
</body>
</html>
`;
}
