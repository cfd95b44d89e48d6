// A Gantt chart as the Go package gantt writes it.

export interface Kind {
  name: string;
  color: string;
  /** Its colour on the critical path. */
  critical: string;
}

export interface Shade {
  name: string;
  color: string;
}

export interface Group {
  name: string;
  first: number;
  lanes: number;
}

/** Bars go by columns, which is half the size. */
export interface BarColumns {
  kind?: number[];
  /** The numbers of those that are. */
  critical?: number[];
  fill?: number[];
  start?: number[];
  finish?: number[];
  top?: number[];
  height?: number[];
  name?: string[];
  detail?: string[];
  /** With these, the bar of an attempt can be picked. */
  job?: string[];
  task?: string[];
}

export interface HeatData {
  rows: number;
  columns: number;
  lanesPerRow: number;
  /** The first lane of its first row. */
  top: number;
  /** Base64, a byte for each cell: the share in use, and the place of its colour among the shades. */
  layers: { kind: number; cells: string; shades?: string }[];
}

export interface PanelData {
  title: string;
  kind: number;
  lanes: number;
  groups?: Group[];
  bars: BarColumns;
  heat: HeatData | null;
}

export interface GanttData {
  begin: number;
  end: number;
  kinds: Kind[];
  /** Of owners. If there are any, only an outline marks the critical path. */
  fills: string[] | null;
  shades?: Shade[];
  panels: PanelData[];
}

export interface TaskName {
  job: string;
  task: string;
}
