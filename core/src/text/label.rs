//! Other words that several pages share. What only one page says stands in that page.

super::named! {
    // Pages.
    DESK = "Desk", "受付";
    MEMBERS = "Members", "会員";
    GAMES = "Games", "対局";
    STANDINGS = "Standings", "成績";
    TOURNAMENTS = "Tournaments", "大会";
    TOURNAMENT_STANDINGS = "Standings", "順位";
    IMPORTS = "Imports", "取り込み";
    SETTINGS = "Settings", "設定";
    DEVICES = "Devices", "端末";
    GROUPS = "Groups", "グループ";
    WALL_SCREEN = "Wall screen", "掲示用の画面";
    WHO_CHANGED_WHAT = "Who changed what", "変更の記録";
    SHARE_THE_RESULTS = "Share the results", "結果を共有";
    SITE = "The club's site", "クラブのホームページ";
    NOT_ON_SITE = "Not on the club's site", "ホームページに載せない";
    NAMELESS = "Unnamed", "非公開";

    // Buttons.
    SAVE = "Save", "保存する";
    SAVE_FOR_EXCEL = "Save for Excel", "Excel で保存する";
    PRINT = "Print", "印刷する";
    SHOW = "Show", "表示する";
    FIND = "Find", "探す";
    BACK = "Back", "戻る";
    BACK_TO_THE_DESK = "Back to the desk", "受付に戻る";
    CANCEL = "Cancel", "やめる";
    CHECK_IN = "Check in", "受付する";
    SIGN_IN = "Sign in", "サインイン";
    QUIT = "Quit", "終了";
    FINISH_THE_TOURNAMENT = "Finish the tournament", "大会を終了する";

    // Boxes and columns.
    MEMBER = "Member", "会員";
    NAME = "Name", "氏名";
    READING = "Reading", "ふりがな";
    CARD_NUMBER = "Card number", "会員番号";
    NOTE = "Note", "備考";
    REASON = "Reason", "理由";
    ROLE = "Role", "権限";
    JOINED_ON = "Joined on", "入会日";
    LEFT_ON = "Left on", "退会日";
    DATE = "Date", "日付";
    DATE_OF_THE_GAME = "Date", "対局日";
    FROM = "From", "いつから";
    TO = "To", "いつまで";
    RESULT = "Result", "結果";
    TOURNAMENT = "Tournament", "大会";
    EVENT = "Event", "大会名";

    // States.
    GUEST = "Guest", "ゲスト";
    RETIRED = "Retired", "退会";
    PLAYING = "Playing", "対局中";
    FINISHED = "Finished", "終了";

    // Within a sentence.
    AGAINST = "and", "対";
    TOTAL = "Total", "合計";
    COMMA = ", ", "、";
    SO_MANY_PEOPLE = "{}", "{}人";
    ORDINARY_GAME = "An ordinary game", "ふだんの対局";
    GAME_OF_THE_DAY = "Game {} of the day", "{}局目";
    SO_MANY_GAMES = "{} game|{} games", "{}局";
}
