// What a view shows in place of its content, or above it.
import type { ComponentChildren } from "preact";

export function Notice({ kind = "info", children }: { kind?: "info" | "warning" | "error"; children: ComponentChildren }) {
  return <div class={`notice ${kind}`} role={kind === "error" ? "alert" : "status"}>{children}</div>;
}

export function ErrorNotice({ error, retry }: { error: Error | undefined; retry?: () => void }) {
  if (!error) return null;
  return (
    <Notice kind="error">
      <span class="message">{error.message}</span>
      {retry && <button type="button" onClick={retry}>Try again</button>}
    </Notice>
  );
}

export function Loading({ children = "Loading…" }: { children?: ComponentChildren }) {
  return <p class="loading" role="status">{children}</p>;
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}
