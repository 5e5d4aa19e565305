// What the server sends, for the type check. messages.py, menu.py and visitor_requests.py write it.

/** Cards of each rank, and ranks in a row. */
type Shape = [width: number, ranks: number];
type Estimate = { mean: number; low: number | null; high: number | null };
type Offer = { name: string; levels: string[]; most_players: number };
type RoomKind = "solo" | "daily" | "friends";

interface Home {
  presets: Offer[];
  words: Record<string, RuleWords>;
  name: string | null;
  today: string;
  attempted: boolean;
  url: string | null;
  rooms: { id: string; kind: RoomKind; preset: string; day: string | null; deal: number }[];
}

type RuleWords = Record<"reasons" | "hands", Record<string, string>>;
type Section = { title: string; lines: string[]; examples: [name: string, cards: string[]][] };

interface Board {
  day: string;
  today: string;
  you: string | null;
  daily: { rank: number; player: string; points: number; hinted: boolean }[];
  strategies: { name: string; points: number }[];
  all_time: { rank: number; player: string; points: number; days: number; days_won: number }[];
}

/** Which of the other fields it has depends on its type. */
interface TableEvent {
  type: string;
  seat: number;
  cards?: string[];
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
  peek: number[];
  pocket: string[];
}

interface Game {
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
  level: string;
  day: string | null;
  practice: boolean;
  seats: { name: string | null; away: boolean; free: boolean; ready: boolean; total: number }[];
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
  made: string[];
  better: string[];
  cost: Estimate;
}

type Review = { type: "review"; game: number; mistakes: Mistake[] };
type Refusal = { type: "refused"; code: string };
type Reply = Verdict | Hint | Review | Refusal;
type Send = (request: { type: string; [field: string]: string }) => void;

/** The subject of a sentence. */
type Who = { name: string; you: boolean };
