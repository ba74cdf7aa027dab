import type { Note, Skipped } from "studio/types.js";

/** One decision. Times are seconds into the sound. */
export interface Mark {
  kind: "said" | "cut" | "dropped";
  t: number;
  end?: number;
  speaker: string;
  category: string;
  art: string | null;
  addressee: string | null;
  grunt: boolean;
  /** Which trigger asked, who could have spoken, and why this one did. */
  casting: string[];
  why: string;
  reason?: string;
  line?: string;
  subtitle?: string;
  language?: string;
  late?: number;
  passed_over?: string[];
}

/** x, y and health. An enemy's also says whether it is engaged. */
export type Figure = [number, number, number, boolean?];

export interface MapFrame {
  /** x, y and yaw. */
  ear: [number, number, number];
  battle: boolean;
  members: Record<string, Figure>;
  enemies: Record<string, Figure>;
  bystanders: Record<string, Figure>;
  gaze: Record<string, string>;
  /** The place that each member looks at, what is there, and their idle expression. */
  heads: Record<string, [number, number, string, string]>;
}

/** aa, ih, ou, ee and oh, and then an expression and its weight. */
export type FaceRow = [number, number, number, number, number, string, number];

export interface Fight {
  sound: string;
  /** The feed's own time at which the sound begins. */
  start: number;
  duration: number;
  face_rate: number;
  map_rate: number;
  maps: MapFrame[];
  /** By frame, and then by speaker. */
  faces: Record<number, Record<string, FaceRow>>;
  dialogue: { frame: number; speaker: string | null; text: string; language: string }[];
  party: string[];
  /** The table that each speaker speaks from. */
  tables: Record<string, string>;
  marks: Mark[];
  skipped: Skipped;
}

export interface Lane {
  name: string;
  speakers: string[];
}

export interface LogFilters {
  search: string;
  speaker: string;
  category: string;
  kind: string;
  showsGrunts: boolean;
}

export interface FightState {
  source: string;
  /** As it was typed. */
  seed: string;
  time: number;
  isPlaying: boolean;
  muted: string[];
  soloed: string[];
  filters: LogFilters;
  zoom: number;
  lanesWidth: number;
  mapSize: number[];
  /** Why a feed could not be opened. */
  note: Note | null;
}
