// What the server sends, for the type check. messages.py, menu.py and visitor_requests.py write it.

/** Cards of each rank, and ranks in a row. */
type Shape = [width: number, ranks: number];
type Estimate = { mean: number; low: number | null; high: number | null };
type Offer = { name: string; levels: string[]; sizes: number[] };
type RoomKind = "solo" | "daily" | "friends";

interface Home {
  presets: Offer[];
  words: Record<string, RuleWords>;
  name: string | null;
  today: string;
  seconds_to_next_day: number;
  attempted: boolean;
  /** The room of today's finished attempt. */
  results: string | null;
  url: string | null;
  rooms: OpenRoom[];
}

interface OpenRoom {
  id: string;
  kind: RoomKind;
  preset: string;
  changed: boolean;
  level: string;
  day: string | null;
  practice: boolean;
  friends: string[];
  deal: number;
  /** Seconds since 1970. */
  used: number | null;
}

type LinkOwner = { name: string | null; tables: number; is_you: boolean };

type RuleWords = Record<"reasons" | "hands", Record<string, string>>;

interface Section {
  title: string;
  lines: string[];
  examples: [caption: string, cards: string[]][];
  examples_first: boolean;
}

interface Rules {
  /** The nearest preset, from which these rules make their `departures`. */
  base: string;
  departures: string[];
  sections: Section[];
  /** As a TOML file. */
  file: string;
}

type Value = boolean | number | string | (string | number)[] | null;
type Changes = Record<string, Value>;

/** One setting. Which of the optional fields it has depends on its kind. */
interface Field {
  key: string;
  kind: "switch" | "number" | "percent" | "several" | "choice" | "points";
  value: Value;
  changed: boolean;
  /** Its sentence, before and after the control. */
  text?: string[];
  options?: { value: string | null; text: string; chosen?: boolean }[];
  low?: number;
  high?: number;
  whole?: boolean;
  /** What an empty box stands for. */
  blank?: string | null;
  zero_is_off?: boolean;
}

type RulesForm = Rules & Omit<Offer, "name"> & { form: { title: string; fields: Field[] }[] };

interface Board {
  day: string;
  today: string;
  you: string | null;
  results: string | null;
  daily: { rank: number; player: string; points: number; hinted: boolean }[];
  strategies: { name: string; points: number }[];
  all_time: {
    rank: number;
    player: string;
    points: number;
    days: number;
    days_won: number;
    days_hinted: number;
  }[];
}

/** Which of the other fields it has depends on its type. */
interface TableEvent {
  type: string;
  seat: number;
  cards?: string[];
  /** The cards by which a payment can be checked. */
  shown?: string[];
  card?: string;
  gave?: string;
  place?: number;
  caught?: boolean;
  target?: number;
  reason?: string;
  others?: number;
  hand?: string;
  to?: number;
  amount?: number;
  parts?: Record<string, number>;
  factors?: Record<string, number>;
  over_cap?: number;
  total?: number;
  paid_by?: number;
}

interface Seat {
  name: string | null;
  cards: number;
  to_move: boolean;
  passed: boolean;
  place: number;
  points: number;
  score: number;
  shots: number | null;
  peeked: string[];
}

interface Turn {
  leading: boolean;
  open_with: string | null;
  usable: string[];
  /** For a seat that has passed, its cheapest chop. */
  chop: string[];
  peek: number[];
  pocket: string[];
}

interface Deal {
  number: number;
  phase: "playing" | "deal_over" | "over";
  deal: number;
  deals: number;
  seats: Seat[];
  hand: string[];
  pile: string[];
  pile_shape: Shape | null;
  glass: number | null;
  /** The last of the deal's `told` events. */
  story: TableEvent[];
  told: number;
  points: number[][];
  /** False where it makes no difference who comes second or last. */
  places_pay: boolean;
  /** The viewer's points in this deal, apart from payments. */
  for_place: number;
}

interface Game extends Deal {
  /** The seats to move have passed, and may or may not hold a chop. */
  chop_window: boolean;
  idle: boolean;
  turn_seconds: number | null;
  knocked: boolean;
  may_hurry: boolean;
  hints: boolean;
  hint_marks: boolean;
  hinted: boolean;
  catch_chance: number | null;
  turn: Turn | null;
}

interface Room {
  type: "room";
  kind: RoomKind;
  preset: string;
  changed: boolean;
  barred: boolean;
  level: string;
  day: string | null;
  practice: boolean;
  seats: {
    name: string | null;
    away: boolean;
    free: boolean;
    can_be_freed: boolean;
    ready: boolean;
    total: number;
  }[];
  you: number | null;
  host: number | null;
  under_way: boolean;
  games_finished: number;
  /** Goes back with a move, so that one sent twice is made once. */
  mark: string;
  game: Game | null;
  seconds_left: number | null;
}

/** A room in whose game the visitor has a seat. */
type Seated = Room & { game: Game; you: number };
/** Enough to name the seats. */
type Named = Pick<Room, "you" | "seats"> & { game: Deal | null };
/** Enough to tell of a deal, be it the latest or an earlier one. */
type Dealt = Named & { game: Deal; you: number };

interface Verdict {
  type: "verdict";
  cards: string;
  shape: Shape | null;
  verdict: string;
  legal: boolean;
  sneak: string[];
}

interface Hint {
  type: "hint";
  mark: string;
  moves: { cards: string[]; points: Estimate }[];
}

interface Mistake {
  deal: number;
  hand: string[];
  pile: string[];
  cards_left: number[];
  made: string[];
  better: string[];
  cost: Estimate;
}

type Review = { type: "review"; game: number; mistakes: Mistake[] };
type Refusal = { type: "refused"; code: string };
type Reply =
  | Verdict
  | Hint
  | Review
  | Refusal
  | { type: "deal"; game: Deal }
  | { type: "written"; text: string };
type Send = (request: { type: string; [field: string]: string | number | boolean }) => void;

/** The subject of a sentence. */
type Who = { name: string; you: boolean };
