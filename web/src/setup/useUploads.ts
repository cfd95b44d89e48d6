import { useEffect, useState } from "preact/hooks";
import { ApiError, asError } from "../api/http";
import { type FileEntry, getServer, listFiles, upload } from "../api/server";
import { useLoad } from "../api/useLoad";
import { bytes } from "../ui/format";
import { beside } from "./paths";

export interface Upload {
  path: string;
  file: File;
  /** "taken": a file of that name is there already. */
  state: "sending" | "done" | "taken" | Error;
}

export interface Uploads {
  /** All in the served folder. */
  files: FileEntry[];
  limit?: number;
  recent: Upload[];
  /** How many have arrived. */
  added: number;
  dragging: boolean;
  add: (files: Iterable<File>, replace?: boolean) => void;
}

/** Puts the user's files beside a scenario, also when they are dropped anywhere on the page. */
export function useUploads(scenario: string): Uploads {
  const [recent, setRecent] = useState(new Map<string, Upload>());
  const [added, setAdded] = useState(0);
  const [dragging, setDragging] = useState(false);
  const limit = useLoad(getServer, []).value?.limits.upload_bytes;
  const files = useLoad(listFiles, [added]).value?.files ?? [];

  const send = async (file: File, replace: boolean) => {
    const path = beside(scenario, file.name);
    const note = (state: Upload["state"]) => setRecent((old) => new Map(old).set(path, { path, file, state }));
    try {
      if (limit !== undefined && file.size > limit) throw new Error(`It is above the limit of ${bytes(limit)}. Copy it into the served folder, or raise --upload-limit.`);
      note("sending");
      await upload(path, file, replace);
      note("done");
      setAdded((n) => n + 1);
    } catch (error) {
      note(error instanceof ApiError && error.status === 409 ? "taken" : asError(error));
    }
  };
  const add = (chosen: Iterable<File>, replace = false) => {
    for (const file of chosen) void send(file, replace);
  };

  useEffect(() => {
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation(); // or the editor would paste the file
      setDragging(event.type === "dragover");
      if (event.type === "drop") add(event.dataTransfer.files);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [limit]);
  return { files, limit, recent: [...recent.values()], added, dragging, add };
}
