import { download } from "../ui/download";
import { Empty, ErrorNotice } from "../ui/Notice";
import { type Figure, useSaving } from "../ui/TakeAway";
import { type Picture, plot } from "./api";
import { Command, Grid } from "./parts";

/** Returns a picture as "Take it away" offers it. */
export function figureOf(dir: string, { name, title, command, flags }: Picture): Figure {
  return { name, label: title, command, load: (format) => plot(dir, name, format, flags) };
}

/** Figures are drawn for paper, with text of 7 points. */
const magnification = 1.75;

const widthOf = ({ svg = "" }: Picture): number => Math.round(magnification * Number(/width="([\d.]+)pt"/.exec(svg)?.[1] ?? 0));

/** Shows a figure of `simrun plot` with its caption and its command, and saves it. */
export function PictureCard({ dir, picture }: { dir: string; picture: Picture }) {
  const { title, caption, command, svg, table, latex, empty } = picture;
  const saving = useSaving(figureOf(dir, picture));
  return (
    <figure class="picture stack" aria-label={title}>
      <div class="row">
        <h3 class="grow">{title}</h3>
        {svg && saving.buttons}
        {latex && <button type="button" onClick={() => download("table.tex", new Blob([latex], { type: "application/x-tex" }))}>Save LaTeX</button>}
      </div>
      <ErrorNotice error={saving.error} />
      {svg && <img src={`data:image/svg+xml,${encodeURIComponent(svg)}`} alt={title} width={widthOf(picture)} />}
      {table && <Grid label={title} header={table.header} rows={table.rows} bold={picture.bold} />}
      {empty && <Empty>{empty}</Empty>}
      <figcaption class="quiet small">{caption}</figcaption>
      {latex && <details><summary>As LaTeX</summary><pre>{latex}</pre></details>}
      <Command text={command} />
    </figure>
  );
}

export function Pictures({ dir, pictures }: { dir: string; pictures: readonly Picture[] }) {
  return (
    <div class="pictures">
      {pictures.map((picture) => <div key={picture.command} class={widthOf(picture) > 500 ? "card wide" : "card"}><PictureCard dir={dir} picture={picture} /></div>)}
    </div>
  );
}
