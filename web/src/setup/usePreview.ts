import { useRef } from "preact/hooks";
import { type Loaded, useLoad } from "../api/useLoad";
import { pause } from "../ui/pause";
import { getPreview, type Preview } from "./api";

const typingPause = 200;

/** Asks the simulator about a text whenever typing pauses, or `files` changes. The answer has the text that it is about. */
export function usePreview(path: string, text: string, files: unknown): Loaded<Preview & { text: string }> {
  const first = useRef(text);
  return useLoad(async (signal) => {
    if (text !== first.current) await pause(typingPause);
    return { ...(await getPreview(path, text, signal)), text };
  }, [path, text, files]);
}
