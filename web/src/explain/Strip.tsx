import { colorOf } from "./causes";
import { duration } from "./words";

export const Dot = ({ cause }: { cause?: string }) => <i class="dot" style={{ background: colorOf(cause) }} />;

/** Is a bar of causes, end to end, on a scale of so many seconds. A table beside it has the same numbers. */
export function Strip({ parts, scale }: { parts: { cause?: string; seconds: number }[]; scale: number }) {
  return (
    <div class="strip" aria-hidden="true">
      {parts.map(({ cause, seconds }, i) => seconds > 0 && <span key={i} title={`${cause ?? ""}: ${duration(seconds)}`} style={{ width: `${(100 * seconds) / scale}%`, background: colorOf(cause) }} />)}
    </div>
  );
}
