/** Raised when a hub and a client of different releases could no longer understand each other. */
export const PROTOCOL = 1;
export const PROTOCOL_HEADER = 'deixis-protocol';

/** Everything of ours on a site's origin is under this path, so no route of the app is shadowed. */
export const CHANNEL_PATH = '/__deixis/';
export const LOADER_PATH = `${CHANNEL_PATH}client.js`;
export const SOCKET_PATH = `${CHANNEL_PATH}socket`;
/** Carries a remote site's key: once in the URL, then in a cookie. */
export const KEY_PARAMETER = 'deixis_key';

export const OVERLAY_TAG = 'deixis-overlay';
export const PRIVATE_ATTRIBUTE = 'data-deixis-private';

export const MAX_COMMENT_CHARS = 20_000;
export const MAX_TARGETS = 100;
export const MAX_BATCH_NOTES = 50;
export const MAX_TEXT_CHARS = 500;
export const MAX_SNIPPET_BYTES = 2000;
export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
export const KEPT_EVENTS = 500;

/** All that an artifact's frame is allowed. Without `allow-same-origin` it has no origin, and so no rights. */
export const FRAME_SANDBOX = 'allow-scripts allow-forms';
