/** @param {string} amount */
const points = (amount) => `${amount} điểm`;

/** @param {Who} who */
const object = (who) => (who.you ? "bạn" : who.name);

/** @param {number} place */
const place = (place) => ["Nhất", "Nhì", "Ba", "Tư"][place - 1] ?? `Thứ ${place}`;

/** @param {number} number */
const finishes = (number) => `về ${place(number).toLowerCase()}`;

/** @param {Shape} shape */
function shape([width, ranks]) {
  if (ranks === 1) return ["lá lẻ", "đôi", "sám cô", "tứ quý"][width - 1] ?? `bộ ${width} lá`;
  if (width === 1) return `sảnh ${ranks} lá`;
  return `${ranks} ${["đôi thông", "sám cô liền", "tứ quý liền"][width - 2]}`;
}

/** @type {Record<string, string>} */
const instantWins = {
  dragon: "sảnh rồng (từ 3 đến át)",
  four_twos: "tứ quý heo",
  six_pairs: "sáu đôi",
  five_pair_run: "năm đôi thông",
  one_colour: "bài đồng màu",
  four_threes: "tứ quý 3 ở ván đầu",
  three_triple_run: "ba sám cô liền",
  three_triples: "ba sám cô bất kỳ",
  four_triples: "bốn sám cô bất kỳ",
  every_rank: "sảnh rồng từ 3 đến heo",
};

/** @type {Record<string, string>} */
const names = { J: "bồi", Q: "đầm", K: "già", A: "át", S: "bích", C: "chuồn", D: "rô", H: "cơ" };

/** @type {typeof import("./en.js").en} */
export const vi = {
  otherLanguage: { code: "en", name: "English", short: "EN" },
  tagline: "Trò chơi bài quen thuộc của người Việt. Ai hết mười ba lá trước là thắng.",
  home: "Trang chủ",
  close: "Đóng",
  tryAgain: "Thử lại",
  you: "Bạn",
  computer: "máy",
  computers: ["Dê", "Hổ", "Mèo", "Trâu", "Gà", "Khỉ", "Ngựa", "Chuột"],
  card: (rank, suit) => `${names[rank] ?? rank} ${names[suit]}`,
  points,
  place,
  shape,
  instantWins,

  newGame: "Trận mới",
  newGameAbout: "Năm ván, đấu với ba máy",
  daily: "Bài hôm nay",
  dailyAbout: "Mọi người cùng chơi một cỗ bài",
  dailyDone: "Bạn đã chơi. Chơi lại chỉ để luyện tập",
  dailyRules:
    "Năm ván với ba máy, ai cũng được chia bài giống nhau. Chỉ lần chơi đầu tiên được tính điểm.",
  dailyName: "Tên của bạn trên bảng xếp hạng",
  dailyNameNote: "Tên sẽ gắn với trình duyệt này và không đổi được.",
  friends: "Chơi với bạn bè",
  friendsAbout: "Mở bàn rồi gửi đường dẫn",
  continue: "Chơi tiếp",
  waiting: "Đang chờ trận mới",
  leaderboard: "Bảng xếp hạng",
  howToPlay: "Cách chơi",
  opponents: "Đối thủ",
  emptySeats: "Máy ngồi ghế trống",
  rules: "Luật chơi",
  seats: "Số ghế",
  yourName: "Tên của bạn",
  deal: "Chia bài",
  openTable: "Mở bàn",
  levels: {
    greedy: { name: "Dễ", about: "Cứ đánh lá nhỏ nhất, không tính toán." },
    planner: { name: "Vừa", about: "Biết xếp bài, biết giữ heo và hàng." },
    champion: { name: "Khó", about: "Tự học qua hàng triệu ván." },
    master: { name: "Cao thủ", about: "Tự học, lại còn tính trước từng nước." },
    cheater: { name: "Bịp", about: "Đánh khá, lại hay nhìn trộm, tuồn bài và giấu bài." },
  },
  presets: {
    playpendium: { name: "Cơ bản", about: "Luật đơn giản nhất. Tính điểm theo thứ hạng." },
    southern: { name: "Miền Nam", about: "Có chặt chồng, thối heo, cóng và tới trắng." },
    northern: { name: "Miền Bắc", about: "Phải đánh đồng chất, và không được về bằng 2." },
    "dem-la": {
      name: "Đếm lá",
      about: "Người về nhất ăn theo số lá còn trên tay những người khác.",
    },
    "nhat-an-tat": { name: "Nhất ăn tất", about: "Người về nhất ăn hết tiền cược." },
    "viet-cong": {
      name: "Viet Cong",
      about: "Lối chơi ở Mỹ: phải có hàng lớn hơn mới chặt được đôi heo.",
    },
    fayetteville: {
      name: "Fayetteville",
      about: "Ai hết bài trước thì thắng, có tính giờ và được ăn gian.",
    },
    "new-orleans": {
      name: "New Orleans",
      about: "Luật Fayetteville trên bàn nhậu: thua hoặc bị bắt ăn gian thì uống.",
    },
  },

  settingUp: "Đang dọn bàn…",
  invite: "Mời bạn bè",
  inviteAbout: "Gửi đường dẫn, hoặc cho bạn bè quét mã.",
  link: "Đường dẫn đến bàn này",
  qrCode: "Mã QR của đường dẫn",
  copy: "Sao chép",
  copied: "Đã sao chép đường dẫn.",
  localOnly:
    "Đường dẫn này chỉ mở được trên máy này. Để người khác vào, hãy chạy “tienlen serve --host 0.0.0.0” rồi mở địa chỉ được in ra.",
  invited: "Bạn được mời vào bàn",
  sitDown: "Ngồi vào bàn",
  leave: "Rời ghế",
  emptySeat: "Ghế trống: máy sẽ chơi",
  host: "chủ bàn",
  away: "Vắng",
  ready: "Sẵn sàng",
  imReady: "Tôi đã sẵn sàng",
  startNow: "Chia bài ngay",
  atTheTable: "Trong bàn",
  waitingForHost: (host) => `Đang chờ ${host} chia bài.`,
  waitingForOthers: "Đang chờ mọi người…",
  runningScore: (games) => `Tổng điểm sau ${games} trận`,

  dealOf: (deal, deals) => `Ván ${deal}/${deals}`,
  dealNumber: (deal) => `Ván ${deal}`,
  practice: "luyện tập",
  hinted: "có gợi ý",
  moves: "Diễn biến",
  newPile: "Vòng mới",
  noMoves: "Chưa ai đánh.",
  yourHand: "Bài của bạn",
  pile: "Bài trên bàn",
  play: "Đánh",
  pass: "Bỏ lượt",
  passed: "Bỏ lượt",
  hint: "Gợi ý",
  cheat: "Ăn gian",
  skip: "Tua nhanh",
  toMove: "đang đến lượt",
  chop: "Chặt!",
  cardsLeft: (cards) => `còn ${cards} lá`,
  shots: (shots) => `${shots} ly`,
  score: (score) => `${score} điểm`,
  secondsLeft: (seconds) => `Còn ${seconds} giây`,
  glass: (steps, who) =>
    steps ? `Ly rượu lệch ${steps} bước về phía ${object(who)}` : "Ly rượu đang ở giữa",
  pileCleared: (who) => `Hết vòng. ${who.name} đi trước`,
  yourLead: "Bạn đi trước. Đánh bộ nào cũng được.",
  openWith: "Bạn đi đầu, và phải đánh kèm",
  yourTurn: "Đến lượt bạn. Chặn bài hoặc bỏ lượt.",
  nothingBeats: "Bạn không có bài nào chặn được.",
  mayChop: "Bạn đã bỏ lượt, nhưng vẫn được chặt!",
  toMoveNow: (who) => `${who.name} đang đánh…`,
  waitAMoment: "Chờ một chút…",
  youAreOut: (number) => `Bạn đã ${finishes(number)}.`,
  knocked: "Hết giờ nên máy đã đi thay bạn.",
  pickCards: "Chạm vào lá bài để chọn.",
  verdicts: {
    lead: "đánh được",
    beat: "chặn được",
    chop: "chặt được!",
    wait: "chưa đến lượt bạn",
    no_combination: "Không thành bộ",
    must_include_lowest: "phải có lá nhỏ nhất của bạn",
    mixed_suits: "không đồng chất hoặc đồng màu",
    locked_out: "đã bỏ lượt thì chỉ được chặt",
    wrong_shape: "không cùng loại với bài trên bàn",
    too_low: "nhỏ hơn bài trên bàn",
    wrong_suits: "phải cùng chất với bài trên bàn",
    suit_is_locked: "phải đồng chất như bài trên bàn",
    ends_on_twos: "không được về bằng heo",
    illegal: "không đánh được",
  },
  hintMarks: "Nếu xem gợi ý, điểm hôm nay sẽ bị ghi là “có gợi ý” trên bảng xếp hạng.",
  showHint: "Xem gợi ý",
  playOn: "Tự chơi tiếp",
  hintAbout: "Số điểm kỳ vọng của ván này sau mỗi nước đi. Chạm vào một nước để chọn các lá đó.",
  hintToPass: "Gợi ý: nên bỏ lượt.",
  cheatRisk: (chance) =>
    `Mỗi kiểu ăn gian dùng được một lần mỗi ván, và có ${Math.round(chance * 100)}% khả năng bị bắt.`,
  peek: "Nhìn trộm bài",
  sneak: "Tuồn một lá dưới bài đánh ra",
  sneakHow: "Trước hết hãy chọn bài đánh được.",
  pocket: "Giấu một lá cho ván sau",
  notNow: "Lúc này không được.",

  events: {
    play: (who) => `${who.name} đánh`,
    pass: (who) => `${who.name} bỏ lượt`,
    chop: (who) => `${who.name} chặt!`,
    out: (who, number) => `${who.name} ${finishes(number)}`,
    caught: (who, cheat) =>
      `${who.name} bị bắt quả tang ${{ peek: "nhìn trộm", sneak: "tuồn bài" }[cheat] ?? "giấu bài"}!`,
    peek: (target) => `Bạn nhìn trộm bài của ${target.name}, không ai biết`,
    sneak: "Bạn lén tuồn đi lá",
    pocket: "Bạn lén giấu lá",
    swap: "Bạn đổi lá nhỏ nhất lấy lá đã giấu",
    blunder: "Bạn say nên lỡ mất lượt",
    shot: (who, reason) =>
      `${who.name} ${{ glass: "phải cạn ly", losses: "uống vì lại về bét" }[reason] ?? "uống vì ăn gian"}`,
    courtesy: (who, others) => `${who.name}${others ? ` và ${others} người nữa` : ""} uống cùng`,
    dragon: (who) => `${who.name} được chia sảnh rồng: đủ từ 3 đến át!`,
    instantWin: (who, hand) => `${who.name} tới trắng với ${instantWins[hand]}!`,
    frozen: (who) => `${who.name} bị cóng: chưa đánh được lá nào`,
    stuck: (who) => `${who.name} bị kẹt lại với lá heo cuối`,
    failedToBlock: (who) => `${who.name} có bài mà không chặn nên phải đền bài`,
    payment: (who, to, amount, reason) => `${who.name} trả ${object(to)} ${amount} (${reason})`,
    bill: (who, sum) => `${who.name} thua ${sum}`,
    billPaidBy: (payer, who, sum) => `${payer.name} trả thay ${object(who)} ${sum}`,
  },
  reasons: {
    chop: "bị chặt",
    rotten: "thối bài",
    frozen: "cóng",
    instant_win: "tới trắng",
    cards_left: "lá còn lại",
    pot: "tiền cược",
    frozen_factor: "cóng",
    three_spades_win_factor: "về 3 bích",
    three_spades_loss_factor: "thối 3 bích",
  },
  billPart: (amount, reason) => `${amount} (${reason})`,

  dealResult: (number, amount) => `Bạn ${finishes(number)}: ${points(amount)}`,
  dealLost: (cards, amount) => `Bạn còn ${cards} lá: ${points(amount)}`,
  player: "Người chơi",
  rank: "Hạng",
  thisDeal: "Ván",
  total: "Tổng",
  nextDeal: "Ván tiếp",
  seeResults: "Xem kết quả",
  outcome: (number, tied) =>
    tied ? `Bạn đồng hạng ${number}` : number === 1 ? "Bạn thắng!" : `Bạn ${finishes(number)}`,
  playAgain: "Chơi lại",
  rematch: "Tái đấu",
  wasPractice: "Đây là trận luyện tập: mỗi ngày chỉ lần chơi đầu được tính.",
  onTheBoard: (rank) => `Điểm của bạn đang đứng hạng ${rank} trong ngày.`,
  review: "Những nước đi thiệt nhất",
  reviewAbout: "Chỉ xét theo những gì bạn thấy được lúc đó.",
  reviewing: "Đang xem lại trận đấu…",
  noMistakes: "Không có nước nào rõ là làm bạn mất điểm. Đánh hay lắm!",
  youHeld: "Trên tay",
  toBeat: "Cần chặn",
  youPlayed: "Bạn chọn",
  better: "Nên chọn",
  cost: (amount) => `mất khoảng ${points(amount)}`,

  today: "Hôm nay",
  allTime: "Từ trước đến nay",
  earlierDay: "Ngày trước",
  laterDay: "Ngày sau",
  pointsHeading: "Điểm",
  days: "Ngày",
  wins: "Thắng",
  noScores: "Chưa ai có điểm trong ngày này.",
  noCareers: "Chưa ai chơi xong bài của ngày nào.",
  boardNote:
    "Các máy ngồi cùng ghế và cầm cùng bài với bạn. Ngày mới bắt đầu lúc 0 giờ UTC (7 giờ sáng ở Việt Nam).",
  playDaily: "Chơi bài hôm nay",

  help: {
    goal: "Mục tiêu",
    goalText: ({ hand_size, decks, settings }) =>
      `Đánh hết ${hand_size} lá trước mọi người${decks > 1 ? `; bài được chia từ ${decks} bộ` : ""}. Mỗi trận có ${settings.deals_per_game} ván.`,
    order: "Từ nhỏ đến lớn",
    orderText: "So số trước, rồi mới so chất.",
    combinations: "Các bộ bài",
    turns: "Lượt đánh",
    turnsText: ({ pass_locks_out, later_leader }) => [
      later_leader === "winner"
        ? "Ván đầu, ai có lá nhỏ nhất đi trước và phải đánh lá đó. Các ván sau, người vừa về nhất đi trước."
        : "Ván nào cũng vậy, ai có lá nhỏ nhất đi trước và phải đánh lá đó.",
      "Chặn bằng bộ cùng loại có lá cao nhất lớn hơn, hoặc bỏ lượt.",
      pass_locks_out
        ? "Đã bỏ lượt thì phải chờ hết vòng."
        : "Bỏ lượt rồi vẫn được đánh tiếp trong vòng đó.",
      "Khi không ai chặn nữa thì hết vòng, và người đánh sau cùng được đi trước.",
    ],
    twosInSequences: (allowed) =>
      allowed ? "Sảnh được kết thúc bằng 2." : "Sảnh không được có 2.",
    chops: "Hàng và chặt",
    chopsText: "Hàng chặt được những lá mà bài thường không chặn nổi.",
    target: "Trên bàn",
    choppedBy: "Bị chặt bởi",
    twos: (cards) => `${["một heo", "đôi heo", "ba heo", "bốn heo"][cards - 1]}`,
    afterPass: {
      any: "Đã bỏ lượt vẫn được chặt.",
      four_pairs: "Đã bỏ lượt thì chỉ được chặt bằng bốn đôi thông.",
      never: "Đã bỏ lượt thì không được chặt.",
    },
    scoring: "Tính điểm",
    byPlace: (list) => `Từ nhất đến bét, mỗi ván được ${list} điểm.`,
    toTheWinner: {
      cards_left: "Mỗi người thua trả người về nhất 1 điểm cho mỗi lá còn trên tay.",
      pot: "Mỗi người thua trả người về nhất 1 điểm.",
    },
    house: "Luật riêng",
    houseRules: {
      follow_suit: () =>
        "Phải đánh cùng chất với bài trên bàn, trừ 2. Sảnh phải đồng chất, đôi phải đồng màu.",
      suited_lock: () => "Sảnh đồng chất chỉ bị chặn bởi sảnh đồng chất.",
      last_on_twos: () => "Về bằng 2 thì bị xếp bét.",
      no_finish_on_twos: () =>
        "Không được về bằng heo. Đến lượt đi trước mà chỉ còn một heo thì bị kẹt và xếp bét.",
      first_out: () => "Có người hết bài là ván kết thúc.",
      going_out_clears: () => "Có người hết bài là hết vòng.",
      chop_payments: () => "Ai bị chặt sau cùng phải trả cho tất cả bài bị chặt trong vòng đó.",
      rotten_payments: () => "Thua mà còn heo hoặc hàng trên tay thì bị thối và phải trả điểm.",
      prices: (s) =>
        `Giá: heo đen ${s.price_black_two}, heo đỏ ${s.price_red_two}, ba đôi thông ${s.price_three_pairs}, tứ quý ${s.price_quad}, bốn đôi thông ${s.price_four_pairs}.`,
      frozen: (s) =>
        `Có người về nhất mà bạn chưa đánh lá nào thì bị cóng${s.price_frozen ? ` và phải trả ${s.price_frozen} điểm` : ""}.`,
      frozen_factor: (s) => `Bị cóng thì trả gấp ${s.frozen_factor}.`,
      three_spades_win_factor: (s) =>
        `Về nhất bằng lá 3 bích lẻ thì mọi người trả gấp ${s.three_spades_win_factor}.`,
      three_spades_loss_factor: (s) => `Thối 3 bích thì trả gấp ${s.three_spades_loss_factor}.`,
      must_block: () =>
        "Đền bài: bạn đánh lá lẻ để người kế tiếp về nhất, trong khi có lá chặn được, thì phải trả thay cả bàn.",
      instant_wins: (s) =>
        `Tới trắng${s.price_instant_win ? `, ăn mỗi người ${s.price_instant_win} điểm` : ""}: ${s.instant_wins.map((hand) => instantWins[hand]).join(", ")}.`,
      clock: (s) =>
        `Mỗi lượt có ${s.auto_knock_seconds} giây. Hết giờ thì tự bỏ lượt, hoặc tự đánh lá nhỏ nhất nếu bạn đi trước.`,
      cheating: (s) =>
        `Mỗi ván được nhìn trộm bài, tuồn một lá và giấu một lá cho ván sau, mỗi kiểu một lần. Khả năng bị bắt là ${Math.round(s.catch_chance * 100)}%.`,
      shots: () =>
        "Bị bắt ăn gian hoặc về bét hai ván liền thì uống một ly. Bàn hai người thì đẩy ly dần về phía người thua.",
    },
    keys: "Bàn phím",
    keyList: [
      ["← → Space", "Di chuyển và chọn lá bài"],
      ["3…9 T J Q K A 2", "Chọn theo số: 5 5 là một đôi"],
      ["Enter", "Đánh"],
      ["P", "Bỏ lượt"],
      ["H", "Gợi ý"],
      ["Esc", "Bỏ chọn"],
    ],
  },

  refusals: {
    offline: "Không kết nối được với máy chủ.",
    reconnecting: "Mất kết nối. Đang nối lại…",
    failed: "Máy chủ gặp lỗi. Trận của bạn vẫn được giữ.",
    bad_request: "Máy chủ không hiểu yêu cầu này.",
    too_large: "Nội dung quá dài.",
    no_cookie: "Trò chơi cần cookie để giữ ghế cho bạn. Hãy cho phép cookie.",
    no_room: "Không có bàn này. Có thể bàn đã đóng sau ba ngày không ai chơi.",
    damaged_room: "Dữ liệu của bàn này bị hỏng nên không thể chơi tiếp. Hãy mở bàn khác.",
    no_seat: "Bạn không có ghế trong trận này.",
    not_host: "Chỉ chủ bàn mới được chia bài.",
    not_your_turn: "Chưa đến lượt bạn.",
    illegal: "Nước đi này không hợp lệ.",
    not_on_offer: "Không có luật, số ghế hoặc đối thủ này.",
    bad_name: "Tên phải có từ 1 đến 40 ký tự thông thường.",
    name_taken: "Tên này đã có người dùng. Hãy chọn tên khác.",
    table_full: "Bàn này đã đủ người.",
    under_way: "Bàn đang chơi. Hết trận bạn có thể ngồi vào ghế trống.",
    no_hints: "Bàn có nhiều người thì không có gợi ý.",
    busy: "Máy chủ đang bận. Hãy thử lại sau giây lát.",
    too_fast: "Quá nhiều yêu cầu cùng lúc. Hãy chờ một chút.",
    too_many_hints: "Bạn xin gợi ý hơi nhiều. Hãy chờ vài giây.",
    too_many_rooms: "Bạn đã mở nhiều bàn. Hãy chờ một phút.",
    too_many_connections: "Mạng của bạn đang mở quá nhiều bàn.",
    server_full: "Máy chủ đã đầy. Hãy thử lại sau.",
  },
};
