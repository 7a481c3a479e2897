import type { ServerResponse } from 'node:http';
import { readAsset } from '../http/assets.ts';
import { send } from '../http/respond.ts';
import { FRAME_SANDBOX } from '../protocol/constants.ts';
import { DeixisError } from '../protocol/errors.ts';
import { inject } from '../sites/inject.ts';
import { stampHtml } from '../source/stamp-html.ts';
import type { Hub } from './hub.ts';

const POLICY = [
  // In the header too, so that the artifact has no origin even if it is opened outside its frame.
  `sandbox ${FRAME_SANDBOX}`,
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval' data:",
  "style-src 'unsafe-inline' data:",
  'img-src data: blob:',
  'media-src data: blob:',
  'font-src data:',
  "worker-src 'none'",
  "form-action 'none'",
  "base-uri 'none'",
  "frame-ancestors 'self'",
].join('; ');

/** Sends the last good version, stamped, behind the bridge and inside the sandbox. */
export async function sendFrame(hub: Hub, id: string, response: ServerResponse): Promise<void> {
  const [{ library }, bridge] = await Promise.all([hub.artifacts(), readAsset('viewer', 'bridge.js')]);
  const document = library.shown(id);
  if (!document) throw new DeixisError('invalid', `${id} is not valid.`, `See \`deixis artifact validate ${id}\`.`);
  const stamped = stampHtml(Buffer.from(document.text), 'utf-8', library.summary(id).file, document.stamp);
  // After `<!--` in a script, the parser would no longer take its end tag for what it is.
  const code = bridge.toString().replaceAll('<!--', '\\x3c!--');
  const html = inject(stamped, `<script data-stamp="${document.stamp}" data-served="${Date.now()}">${code}</script>`);
  send(response, 200, 'text/html; charset=utf-8', html, {
    'content-security-policy': POLICY,
    // No CSP stops WebRTC, or a connection that is opened ahead of need.
    'connection-allowlist': '(); webrtc=block',
    'x-dns-prefetch-control': 'off',
    'referrer-policy': 'no-referrer',
  });
}
