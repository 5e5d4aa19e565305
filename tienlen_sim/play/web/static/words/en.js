/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} amount */
const points = (amount) => `${amount} point${/^[+−]?1$/.test(amount) ? "" : "s"}`;

/** @param {Who} who @param {string} yours */
const says = (who, yours, theirs = `${yours}s`) => `${who.name} ${who.you ? yours : theirs}`;

/** @param {Who} who */
const object = (who) => (who.you ? "you" : who.name);

/** @param {number} place */
function place(place) {
  const ending = Math.floor(place / 10) === 1 ? "th" : ["th", "st", "nd", "rd"][place % 10];
  return `${place}${ending ?? "th"}`;
}

/** @param {Shape} shape */
function shape([width, ranks]) {
  if (ranks === 1)
    return ["single", "pair", "triple", "four of a kind"][width - 1] ?? `${width} of a kind`;
  if (width === 1) return `sequence of ${ranks}`;
  return `${ranks} ${["pairs", "triples", "quads"][width - 2]} in a row`;
}

/** @type {Record<string, string>} */
const names = {
  J: "jack",
  Q: "queen",
  K: "king",
  A: "ace",
  S: "spades",
  C: "clubs",
  D: "diamonds",
  H: "hearts",
};

export const en = {
  otherLanguage: { code: "vi", name: "Tiếng Việt", short: "VI" },
  tagline: "Vietnam's favourite card game. Be the first to shed your thirteen cards.",
  home: "Home",
  close: "Close",
  cancel: "Cancel",
  tryAgain: "Try again",
  you: "You",
  computer: "computer",
  computers: ["Goat", "Tiger", "Cat", "Buffalo", "Rooster", "Monkey", "Horse", "Mouse"],
  /** @type {(rank: string, suit: string) => string} */
  card: (rank, suit) => `${names[rank] ?? rank} of ${names[suit]}`,
  points,
  place,
  shape,

  // The first page
  newGame: "New game",
  newGameAbout: "Against computers, under any rules",
  daily: "Daily deal",
  dailyAbout: "The same cards for everyone, and your first attempt counts.",
  dailyDone: "You have had your attempt. More games are practice.",
  dailyUnfinished: "Your attempt is unfinished, and counts.",
  dailyPractising: "You have an unfinished practice game.",
  /** @param {string} time */
  nextDaily: (time) => `Next deal: ${time}.`,
  yourResults: "See your results",
  dailyRules:
    "Five deals against three computers, with the same cards for everyone. Only your first attempt counts.",
  dailyName: "Your name on the leaderboard",
  dailyNameNote:
    "It cannot be changed. Save your private link, at the top of the first page, to keep it if you change browsers.",
  friends: "Play with friends",
  friendsAbout: "Open a table and send the link",
  continue: "Continue",
  waiting: "Between games",
  /** @param {number} games */
  moreGames: (games) => `${games} more`,
  discard: "Discard the game",
  discardWarning: "It cannot be brought back.",
  discardAttempt:
    "This is your one attempt at that day. If you discard it, you get no score for the day.",
  privateLink: "Your private link",
  privateLinkAbout:
    "Open this link in another browser to have your name and your seats there. Save it in case you clear your cookies. Whoever has it can play as you, so send it to nobody.",
  pasteLink: "Or paste a link that you saved",
  useLink: "Use this link",
  /** @type {(name: string | null, tables: number) => string} */
  linkBrings: (name, tables) =>
    `This link brings ${name ? `the name ${name} and ` : ""}${counted(tables, "open table")} to this browser. Use it only if it is your own.`,
  linkReplaces:
    "This browser already has a name or games of its own. To get back to them later, first save its link:",
  linkIsYours: "This browser already has that link's name and seats.",
  changeRules: "Change house rules",
  resetRules: "Undo all changes",
  saveRules: "Save these rules as a file",
  familyRules: "This server's own rules.",
  automatic: "auto",
  zeroIsOff: "0 turns this off.",
  ownPoints: "Or your own points: one number for each seat, from first place to last",
  /** @param {string} rules */
  withHouseRules: (rules) => `${rules}, with house rules`,
  /** @param {string} preset */
  differsFrom: (preset) => `What differs from ${preset}`,
  leaderboard: "Leaderboard",
  howToPlay: "How to play",
  opponents: "Opponents",
  emptySeats: "Computers in empty seats",
  rules: "Rules",
  seats: "Seats",
  yourName: "Your name",
  deal: "Deal the cards",
  openTable: "Open the table",
  /** @type {Record<string, {name: string, about: string}>} */
  levels: {
    greedy: { name: "Easy", about: "Plays its lowest cards, and never plans." },
    planner: { name: "Medium", about: "Plans its hand, and saves its 2s and bombs." },
    champion: { name: "Hard", about: "Taught itself over millions of games." },
    master: { name: "Master", about: "Taught itself, and thinks ahead before each move." },
    cheater: { name: "Cheat", about: "Plays well, and peeks, sneaks and pockets too." },
  },
  /** @type {Record<string, {name: string, about: string}>} */
  presets: {
    playpendium: { name: "Classic", about: "The simplest rules. Points go by finishing place." },
    southern: {
      name: "Southern",
      about: "For stakes: bombs chop bombs, 2s are paid for, and some hands win at once.",
    },
    northern: { name: "Northern", about: "Follow suit, and never go out on a 2." },
    "dem-la": {
      name: "Đếm lá",
      about: "The first one out is paid for every card that the others still hold.",
    },
    "nhat-an-tat": {
      name: "Nhất ăn tất",
      about: "Winner takes all: the first one out collects the pot.",
    },
    "viet-cong": {
      name: "Viet Cong",
      about: "The American game: it takes a bigger bomb to chop a pair of 2s.",
    },
    fayetteville: {
      name: "Fayetteville",
      about: "First out wins, the clock runs, and cheating is allowed.",
    },
    "new-orleans": {
      name: "New Orleans",
      about: "Fayetteville as a drinking game: losers and caught cheats take shots.",
    },
  },

  // A table of friends
  settingUp: "Setting the table…",
  invite: "Invite your friends",
  inviteAbout: "Send the link, or let them scan the code.",
  link: "Link to this table",
  qrCode: "QR code of the link",
  copy: "Copy",
  copied: "The link is copied.",
  notCopied: "It could not be copied. It is selected, so copy it yourself.",
  localOnly:
    "This link works only on this computer. To let others in, run “tienlen serve --host 0.0.0.0” and open an address that it prints.",
  invited: "You are invited",
  sitDown: "Take a seat",
  leave: "Give up my seat",
  leaveWarning:
    "A computer takes your seat. If you sit down again, you get your running score back.",
  freeSeat: "Free the seat",
  /** @type {(name: string, mayReturn: boolean) => string} */
  freeWarning: (name, mayReturn) =>
    `A computer plays in place of ${name}, who ${mayReturn ? "can take an empty seat again" : "cannot sit down here again"}.`,
  /** @param {number} seconds */
  beginsIn: (seconds) => `The game begins in ${counted(seconds, "second")}.`,
  emptySeat: "Empty: a computer plays",
  host: "host",
  away: "Away",
  ready: "Ready",
  imReady: "I'm ready",
  startNow: "Deal now",
  atTheTable: "At the table",
  /** @param {string} host */
  waitingForHost: (host) =>
    `${host} deals. Once you are ready, the game begins within a minute in any case.`,
  dealtInNext: "A game is under way. You will be dealt in at the next deal.",
  waitingForOthers: "Waiting for the others…",
  /** @param {number} games */
  runningScore: (games) => `Running score after ${counted(games, "game")}`,

  // The table
  /** @type {(deal: number, deals: number) => string} */
  dealOf: (deal, deals) => `Deal ${deal} of ${deals}`,
  /** @param {number} deal */
  dealNumber: (deal) => `Deal ${deal}`,
  practice: "practice",
  counts: "counts",
  hinted: "hinted",
  moves: "Moves",
  newPile: "New pile",
  noMoves: "No moves yet.",
  yourHand: "Your hand",
  pile: "Pile",
  play: "Play",
  pass: "Pass",
  passed: "Passed",
  hint: "Hint",
  cheat: "Cheat",
  skip: "Skip ahead",
  toMove: "to move",
  chop: "Chop!",
  /** @param {number} cards */
  cardsLeft: (cards) => `${counted(cards, "card")} left`,
  /** @param {number} shots */
  shots: (shots) => counted(shots, "shot"),
  /** @param {string} score */
  score: (score) => `${score} pt${/^−?1$/.test(score) ? "" : "s"}`,
  /** @param {number} seconds */
  secondsLeft: (seconds) => `${counted(seconds, "second")} left`,
  /** @type {(steps: number, who: Who) => string} */
  glass: (steps, who) =>
    steps
      ? `The shot glass is ${counted(steps, "step")} toward ${object(who)}`
      : "The shot glass is in the middle",
  /** @param {Who} who */
  pileCleared: (who) => `Pile cleared. ${says(who, "lead")}`,
  yourLead: "Your lead. Play any combination.",
  openWith: "You open. Your play must include",
  yourTurn: "Your turn. Beat the pile, or pass.",
  nothingBeats: "Nothing of yours beats the pile.",
  mayChop: "You have passed, but you may chop!",
  /** @param {Who} who */
  toMoveNow: (who) => `${who.name} is playing…`,
  chopWindow: "Whoever has passed may still chop…",
  /** @param {number} number */
  youAreOut: (number) => `You are out, in ${place(number)} place.`,
  knocked: "Time was up, so the clock moved for you.",
  knockedIdle: "Time was up. Your turns are short until you touch the table.",
  pickCards: "Tap cards to choose them.",
  /** @type {Record<string, string>} */
  verdicts: {
    lead: "ready to lead",
    beat: "beats the pile",
    chop: "chops the pile!",
    wait: "wait for your turn",
    no_combination: "Not a combination",
    must_include_lowest: "must include your lowest card",
    mixed_suits: "the suits do not match",
    locked_out: "after passing you may only chop",
    wrong_shape: "not the same kind as the pile",
    too_low: "too low to beat the pile",
    wrong_suits: "must follow the pile's suits",
    suit_is_locked: "must be of one suit, like the pile",
    ends_on_twos: "you may not go out on 2s",
    illegal: "cannot be played",
  },
  hintMarks: "A hint marks today's score as hinted on the leaderboard.",
  showHint: "Show the hint",
  playOn: "Play on without",
  hintAbout: "The points to expect from this deal after each move. Choose one to select its cards.",
  hintToPass: "The hint is to pass.",
  /** @param {number} chance */
  cheatRisk: (chance) =>
    `Each cheat works once a deal, and is caught ${Math.round(chance * 100)}% of the time.`,
  peek: "Peek at a hand",
  sneak: "Sneak a card under your play",
  sneakHow: "First choose cards that you can play.",
  pocket: "Pocket a card for the next deal",
  notNow: "Not now.",

  /** Each is followed by the event's cards, if it has any. */
  events: {
    /** @param {Who} who */
    play: (who) => says(who, "play"),
    /** @param {Who} who */
    pass: (who) => says(who, "pass", "passes"),
    /** @param {Who} who */
    chop: (who) => `${says(who, "chop")}!`,
    /** @type {(who: Who, number: number) => string} */
    out: (who, number) => `${says(who, "go", "goes")} out, ${place(number)}`,
    /** @type {(who: Who, cheat: string) => string} */
    caught: (who, cheat) => `${says(who, "are", "is")} caught ${cheat}ing!`,
    /** @param {Who} target */
    peek: (target) => `You peek at ${target.name}, unseen`,
    sneak: "Unseen, you sneak",
    pocket: "Unseen, you pocket",
    swap: "You swap your lowest card for the pocketed",
    blunder: "You are drunk, and miss a turn",
    /** @type {(who: Who, reason: string) => string} */
    shot: (who, reason) =>
      `${says(who, "drink")} ${{ glass: "the glass", losses: "for coming last again" }[reason] ?? "for cheating"}`,
    /** @type {(who: Who, others: number) => string} */
    courtesy: (who, others) =>
      others ? `${who.name} and ${others} more drink along` : `${says(who, "drink")} along`,
    /** @param {Who} who */
    dragon: (who) => `${says(who, "were", "was")} dealt a dragon: every rank from 3 to ace!`,
    /** @type {(who: Who, hand: string) => string} */
    instantWin: (who, hand) => `${says(who, "win")} at once with ${hand}!`,
    /** @param {Who} who */
    frozen: (who) => `${says(who, "are", "is")} frozen: not one card played`,
    /** @param {Who} who */
    stuck: (who) => `${says(who, "are", "is")} stuck with a last 2`,
    /** @param {Who} who */
    failedToBlock: (who) =>
      `${who.name} could have stopped the winner, and ${who.you ? "pay" : "pays"} every bill`,
    /** @type {(who: Who, to: Who, amount: string, reason: string) => string} */
    payment: (who, to, amount, reason) =>
      `${says(who, "pay")} ${object(to)} ${amount} for ${reason}`,
    /** @type {(who: Who, to: Who, sum: string) => string} */
    bill: (who, to, sum) => `${says(who, "pay")} ${object(to)} ${sum}`,
    /** @type {(payer: Who, who: Who, to: Who, sum: string) => string} */
    billPaidBy: (payer, who, to, sum) =>
      `For ${who.you ? "your" : `${who.name}'s`} bill, ${payer.you ? "you pay" : `${payer.name} pays`} ${object(to)} ${sum}`,
  },
  /** @param {string} amount */
  overCap: (amount) => `less ${amount} over the cap`,
  /** @param {string} sum */
  bracketed: (sum) => `(${sum})`,
  /** @type {(amount: string, reason: string) => string} */
  billPart: (amount, reason) => `${amount} for ${reason}`,

  // The end of a deal, and of a game
  /** @type {(number: number, amount: string) => string} */
  dealResult: (number, amount) =>
    `${number === 1 ? "You win the deal" : `You are ${place(number)}`}: ${points(amount)}`,
  /** @type {(cards: number, amount: string) => string} */
  dealLost: (cards, amount) => `You have ${counted(cards, "card")} left: ${points(amount)}`,
  player: "Player",
  rank: "Place",
  thisDeal: "Deal",
  total: "Total",
  /** @param {string} amount */
  forYourPlace: (amount) => `For your place: ${amount}`,
  youStillHeld: "You still held",
  openDeal: "Open a deal again",
  saveGame: "Save the game as text",
  nextDeal: "Next deal",
  seeResults: "See the results",
  /** @type {(number: number, tied: boolean) => string} */
  outcome: (number, tied) =>
    tied
      ? `You tie for ${place(number)}`
      : number === 1
        ? "You win!"
        : `You finish ${place(number)}`,
  playAgain: "Play again",
  rematch: "Rematch",
  itCounted: "Your score counts.",
  noBoard: "The leaderboard could not be loaded just now.",
  wasPractice: "That was practice: only your first attempt at a day counts.",
  /** @type {(rank: number) => string} */
  onTheBoard: (rank) => `Your score is on the day's leaderboard, in ${place(rank)} place.`,
  review: "Your costliest decisions",
  reviewAbout: "Judged only on what you could see at the time.",
  reviewing: "Looking back over your game…",
  noMistakes: "No decision clearly cost you points. Well played!",
  youHeld: "You held",
  othersHeld: "Others' cards",
  toBeat: "To beat",
  youPlayed: "You chose",
  better: "Better",
  /** @param {string} amount */
  cost: (amount) => `cost about ${points(amount)}`,

  // The leaderboard
  /** @type {(from: string, to: string) => string} */
  dealRuns: (from, to) => `The daily deal from ${from} to ${to}, your time.`,
  /** @param {number} days */
  daysHinted: (days) => `hinted on ${counted(days, "day")}`,
  /** Those that do not go by their own names. @type {Record<string, string>} */
  strategies: {},
  allTime: "All time",
  earlierDay: "The day before",
  laterDay: "The day after",
  pointsHeading: "Points",
  days: "Days",
  wins: "Won",
  noScores: "Nobody has a score for this day yet.",
  noCareers: "Nobody has finished a daily deal yet.",
  boardNote: "The computers played the same seat with the same cards.",
  playDaily: "Play today's deal",

  help: {
    keys: "Keyboard",
    /** @type {[string, string][]} */
    keyList: [
      ["← → Space", "Move along the hand, and choose a card"],
      ["3…9 T J Q K A 2", "Choose by rank: 5 5 is a pair"],
      ["Enter", "Play"],
      ["P", "Pass"],
      ["H", "Hint"],
      ["Esc", "Put the cards back"],
    ],
  },

  /** @type {Record<string, string>} */
  refusals: {
    offline: "The server cannot be reached.",
    reconnecting: "Connection lost. Reconnecting…",
    failed: "Something went wrong on the server. Your game is kept.",
    bad_request: "The server did not understand that.",
    too_large: "That is too long to send.",
    no_cookie: "This game needs a cookie to keep your seat. Please allow it.",
    no_room: "There is no such table. Check that the link is whole.",
    no_page: "There is no such page.",
    bad_link: "That link brings no name or seat on this server. Check that it is whole.",
    bad_rules: "That value is out of range, or does not go with the other rules and the seats.",
    rule_dropped: "One change to the rules was refused. Check them, then press again.",
    bad_day: "That is not a date.",
    day_to_come: "That day's deal has not come yet.",
    new_day: "A new day's deal has come since you opened this page.",
    barred: "The host has removed you from this table.",
    cannot_free: "That seat cannot be freed now.",
    damaged_room: "This table was damaged on the server, and cannot go on. Please start another.",
    no_seat: "You have no seat in this game.",
    not_host: "Only the host can do that.",
    not_your_turn: "It is not your turn.",
    illegal: "That move is not allowed.",
    not_on_offer: "Those rules, seats or opponents are not on offer.",
    bad_name: "A name has 1 to 40 ordinary characters.",
    name_taken:
      "That name is taken. If it is yours, open your private link from the browser that has it. Otherwise choose another.",
    table_full: "Every seat at this table is taken.",
    under_way: "That has to wait until the deal or the game is over.",
    no_hints: "There are no hints at a table with other people.",
    busy: "The server is busy. Try again in a moment.",
    too_fast: "Too many requests at once. Wait a moment.",
    too_many_hints: "That is a lot of hints. Wait a few seconds.",
    too_many_rooms: "You have opened many tables. Wait a minute.",
    too_many_connections: "Too many tables are open from your network.",
    server_full: "The server is full. Try again later.",
  },
};
