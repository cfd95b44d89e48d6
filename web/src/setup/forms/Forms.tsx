import "./forms.css";
import { useMemo, useRef } from "preact/hooks";
import { Notice } from "../../ui/Notice";
import type { Catalog } from "../api";
import { seenFrom } from "../paths";
import type { Uploads } from "../useUploads";
import { isMapping, read, type Value } from "../yaml/value";
import { BrokersForm } from "./BrokersForm";
import { FilesForm } from "./FilesForm";
import { type Form, FormContext } from "./form";
import { PartForm } from "./PartForm";
import { SweepForm } from "./SweepForm";

/** A longer text would take too long to parse at every key. */
const longestText = 200_000;

interface Props {
  text: string;
  path: string;
  catalog: Catalog;
  uploads: Uploads;
  edit: Form["edit"];
}

/** While the YAML is broken, the forms show what it last was, and change nothing. */
export function Forms({ text, path, catalog, uploads, edit }: Props) {
  const tooLong = text.length > longestText;
  const parsed = useMemo(() => (tooLong ? undefined : read(text)), [text]);
  const usable = parsed === null || isMapping(parsed);
  const scenario = useRef<Value>(null);
  if (usable) scenario.current = parsed;
  const files = useMemo(() => uploads.files.filter((file) => file.path !== path).map((file) => ({ name: seenFrom(path, file.path), size: file.size })), [uploads.files]);
  return (
    <FormContext.Provider value={{ scenario: scenario.current, catalog, files, edit }}>
      <div class="forms stack">
        {!usable && <Notice kind="warning">{tooLong ? "This scenario is too long for the forms. Edit its YAML." : "The forms wait until the YAML is mended."}</Notice>}
        <fieldset class="stack" disabled={!usable}>
          <FilesForm scenario={path} uploads={uploads} />
          <section class="card stack" aria-label="Brokers"><BrokersForm /></section>
          <section class="card stack" aria-label="Workload"><PartForm part="workload" path={["workload"]} /></section>
          <section class="card stack" aria-label="Platform"><PartForm part="platform" path={["platform"]} /></section>
          <section class="card stack" aria-label="Runs"><SweepForm /></section>
        </fieldset>
      </div>
    </FormContext.Provider>
  );
}
