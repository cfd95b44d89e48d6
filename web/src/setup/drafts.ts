// Edits that are in no file of the user's. The browser's storage has each at once, which covers a reload.
// A hidden file in the served folder has it a moment later, since a new server may have another port, and so other storage.
import { ApiError, asError } from "../api/http";
import { getServer, readText, saveText } from "../api/server";
import { recall, remember } from "../shell/storage";

export interface Draft {
  id: string;
  /** Of the file that it is an edit of, or would be saved as. */
  path: string;
  /** Of that file, if there is one. */
  version?: string;
  text: string;
  modified: number;
}

const file = ".simrun-drafts.json";
const delay = 300;

/** What the file still lacks. Null discards a draft. */
const unsent = new Map<string, Draft | null>();
let storageKey: string | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let sending: Promise<unknown> = Promise.resolve();

/** Is told how each attempt to write the file has ended. */
export const outcomes = new Set<(error: Error | undefined) => void>();

const isDraft = (draft: Partial<Draft> | null): draft is Draft => [draft?.id, draft?.path, draft?.text].every((field) => typeof field === "string");

function parseList<T>(json: string | undefined): T[] {
  try {
    const list: unknown = JSON.parse(json ?? "[]");
    return Array.isArray(list) ? (list as T[]) : [];
  } catch {
    return [];
  }
}

/** Returns the file's drafts with the changes applied, newest first. */
async function readWith(changes: ReadonlyMap<string, Draft | null>): Promise<{ drafts: Draft[]; version?: string }> {
  const saved = await readText(file).catch((error: unknown) => {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  });
  const kept = parseList<Partial<Draft> | null>(saved?.text).filter(isDraft).filter(({ id }) => !changes.has(id));
  return { drafts: [...kept, ...changes.values()].filter(isDraft).sort((a, b) => b.modified - a.modified), version: saved?.version };
}

async function send(attemptsLeft = 3): Promise<void> {
  const changes = new Map(unsent);
  if (changes.size === 0) return;
  try {
    const { drafts, version } = await readWith(changes);
    await saveText(file, JSON.stringify(drafts), version);
  } catch (error) {
    if (error instanceof ApiError && error.status === 409 && attemptsLeft > 0) return send(attemptsLeft - 1); // another tab was quicker
    throw error;
  }
  for (const [id, draft] of changes) if (unsent.get(id) === draft) unsent.delete(id);
  store();
}

function store(): void {
  if (storageKey !== undefined) remember(storageKey, JSON.stringify([...unsent]));
}

function sendSoon(): void {
  const tell = (error?: Error) => outcomes.forEach((listener) => listener(error));
  clearTimeout(timer);
  timer = setTimeout(() => {
    sending = sending.then(() => send()).then(() => tell(), (error: unknown) => tell(asError(error)));
  }, delay);
}

/** Must be called before any is changed, as it takes up what an earlier page has left unsent. */
export async function listDrafts(): Promise<Draft[]> {
  if (storageKey === undefined) {
    storageKey = `drafts ${(await getServer()).folder}`;
    for (const [id, draft] of parseList<[string, Draft | null]>(recall(storageKey))) unsent.set(id, draft);
    sendSoon();
  }
  return (await readWith(new Map(unsent))).drafts;
}

/** Keeps a draft, or with null discards it. */
export function changeDraft(id: string, draft: Draft | null): void {
  unsent.set(id, draft);
  store();
  sendSoon();
}
