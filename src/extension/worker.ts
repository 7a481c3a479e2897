// Gives each enabled tab a socket to its project's hub. It keeps no state: a page whose worker stopped dials again.
import { DeixisError, errorBody } from '../protocol/errors.ts';
import { knownHubs, notRunning, reachHub } from './hub-socket.ts';
import { choiceFor, registerScripts } from './origins.ts';
import type { Down } from './signals.ts';

/** The browser stops a worker after 30 s without a call of its own APIs, whatever sockets are open. */
const STAY_AWAKE_MS = 20_000;

/** The hub of the project that the person chose for this origin, and never another. */
async function socketFor(origin: string): Promise<WebSocket> {
  const choice = await choiceFor(origin);
  if (!choice) throw new DeixisError('forbidden', 'Deixis is turned off for this site.');
  const hub = (await knownHubs()).find(({ project }) => project === choice.project);
  if (!hub) throw notRunning(choice.name);
  const { socket, rpc } = await reachHub(hub);
  await rpc.call('join', { origin }).catch((thrown) => {
    socket.close();
    throw thrown;
  });
  return socket;
}

async function relay(port: chrome.runtime.Port): Promise<void> {
  // The browser vouches for the sender's origin; nothing that the page says about itself is used.
  const origin = (port.sender?.tab && port.sender.origin) || '';
  const awake = setInterval(() => chrome.runtime.getPlatformInfo(), STAY_AWAKE_MS);
  let socket: WebSocket | undefined;
  let over = false;
  const tell = (down: Down): unknown => over || port.postMessage(down);
  const onChoice = (changes: object): unknown => origin in changes && socket?.close();
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    over = true;
    clearInterval(awake);
    chrome.storage.onChanged.removeListener(onChoice);
    socket?.close();
  });
  chrome.storage.onChanged.addListener(onChoice);
  try {
    socket = await socketFor(origin);
  } catch (thrown) {
    return void tell({ closed: errorBody(thrown).error });
  }
  if (over) return socket.close();
  socket.onmessage = ({ data }) => tell({ data });
  socket.onclose = () => tell({ closed: '' });
  port.onMessage.addListener((text) => socket.send(String(text)));
  tell({ opened: true });
}

chrome.runtime.onConnect.addListener(relay);
// An update clears the registered scripts.
chrome.runtime.onInstalled.addListener(registerScripts);
