// Edits that are in no file of the user's. The browser's storage has each at once, which covers a reload.
// The server has it a moment later, since the next one may have another port, and the page there other storage.
import { asError, get, post } from "../api/http";
import { getServer } from "../api/server";
import { recall, remember } from "../shell/storage";

export interface Draft {
  id: string;
  /** Of the file that it is an edit of, or would be saved as. */
  path: string;
  /** Of that file, if there is one. */
  version?: string;
  text: string;
  modified: number;
  /** With these, the server sets aside what another tab has written meanwhile. `base` is what `modified` was when `editor` opened it. */
  editor?: string;
  base?: number;
}

/** By id. Null discards a draft. */
type Changes = Record<string, Omit<Draft, "id"> | null>;

const route = "/api/drafts";
const delay = 250;

let unsent: Changes = {};
let storageKey: string | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let sending: Promise<unknown> = Promise.resolve();

/** Are told how each attempt to send has ended. */
export const outcomes = new Set<(error: Error | undefined) => void>();

const stored = (key: string) => JSON.parse(recall(key) ?? "{}") as Changes;

/** Changes the storage apart, as that has the edits of other tabs too. */
function changeUnsent(change: (old: Changes) => Changes): void {
  unsent = change(unsent);
  if (storageKey !== undefined) remember(storageKey, JSON.stringify(change(stored(storageKey))));
}

async function send(): Promise<void> {
  const sent = unsent;
  if (Object.keys(sent).length === 0) return;
  await post(route, sent);
  changeUnsent((old) => Object.fromEntries(Object.entries(old).filter(([id, draft]) => JSON.stringify(sent[id]) !== JSON.stringify(draft))));
}

function sendSoon(): void {
  const tell = (error?: Error) => outcomes.forEach((listener) => listener(error));
  timer ??= setTimeout(() => {
    timer = undefined;
    sending = sending.then(send).then(() => tell(), (error: unknown) => tell(asError(error)));
  }, delay);
}

/** Takes up what an earlier page has left unsent. It must come before any change. */
export async function recoverDrafts(): Promise<void> {
  if (storageKey !== undefined) return;
  storageKey = `drafts ${(await getServer()).folder}`;
  unsent = { ...stored(storageKey), ...unsent };
  sendSoon();
}

/** Returns the newest first. */
export async function listDrafts(): Promise<Draft[]> {
  await recoverDrafts();
  const pending = unsent; // which may arrive only after the list has left
  const all = { ...(await get<Changes>(route)), ...pending, ...unsent };
  return Object.entries(all).flatMap(([id, draft]) => (draft ? { ...draft, id } : [])).sort((a, b) => b.modified - a.modified);
}

export function keepDraft({ id, ...draft }: Draft): void {
  changeUnsent((old) => ({ ...old, [id]: draft }));
  sendSoon();
}

export function discardDraft(id: string): void {
  changeUnsent((old) => ({ ...old, [id]: null }));
  sendSoon();
}

/** Discards a draft that has been saved, unless another tab has edited it since. */
export async function discardSaved({ id, editor, base }: Draft): Promise<void> {
  const kept = (await listDrafts()).find((draft) => draft.id === id);
  if (kept && (kept.editor === editor || kept.modified === base)) discardDraft(id);
}
