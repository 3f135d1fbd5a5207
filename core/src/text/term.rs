//! The terms of Go, each spelt once for every page and message.

super::named! {
    // The players.
    BLACK = "Black", "黒";
    WHITE = "White", "白";
    BLACK_PLAYER = "Black", "黒番";
    WHITE_PLAYER = "White", "白番";
    OPPONENT = "Opponent", "相手";
    TEACHER = "Teacher", "指導者";

    // A game's terms.
    TERMS = "Terms", "手合";
    HANDICAP = "Handicap", "手合";
    HANDICAP_TABLE = "Handicap table", "手合割表";
    HANDICAP_SYSTEM = "Handicap system", "手合割の方式";
    STONES = "Stones", "置石";
    MOST_STONES = "Most stones", "置石の上限";
    KOMI = "Komi", "コミ";
    EVEN_KOMI = "Komi in an even game", "互先のコミ";
    BOARD = "Board", "碁盤";
    BOARD_SIZE = "{}×{}", "{}路";
    TEACHING_GAME = "Teaching", "指導碁";
    FRIENDLY_GAME = "Friendly", "親善";

    // Results.
    JIGO = "Jigo", "持碁";
    NO_RESULT = "No result", "無勝負";
    WON = "Won", "勝ち";
    SOMEONE_WON = "{} won", "{}さんの勝ち";
    SOMEONE_WON_BY_FORFEIT = "{} won by forfeit", "{}さんの不戦勝";
    BLACK_WINS = "Black wins", "黒の勝ち";
    WHITE_WINS = "White wins", "白の勝ち";
    WINNER = "Winner", "勝者";
    WON_AND_LOST = "Won–lost", "成績";

    // Strength.
    POINTS = "Points", "持ち点";
    OPENING_POINTS = "Opening points", "最初の持ち点";
    ADJUSTMENT = "Adjustment", "点数調整";
    RANK = "Rank", "段級位";
    PROMOTION = "Promotion", "昇段・昇級";

    // Series and tournaments.
    SERIES = "Series", "番碁";
    EVEN_GAME = "Even", "互先";
    SEN = "Black first", "先";
    KADOBAN = "Kadoban", "カド番";
    ROUND_NUMBER = "Round {}", "{}回戦";
    CROSS_TABLE = "Cross-table", "星取表";
    BRACKET = "Bracket", "トーナメント表";
    THIRD_PLACE = "Third place", "3位決定戦";
    PLACE = "Place", "順位";
    WITHDRAWN = "Withdrawn", "棄権";
    RED_TEAM = "Red", "紅組";
    WHITE_TEAM = "White", "白組";
}
