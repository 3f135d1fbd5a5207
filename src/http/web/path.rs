//! The path of every page and form. The router, the handlers and the templates all take it from here.

use super::address::Path;
use crate::model::{
    AdjustmentId, BoardId, GameId, GroupId, ImportId, ImportRowId, KeptApartId, LinkId, MemberId, PaymentId, RulesId,
    SeriesId, ShiftId, SlipId, TokenId, TournamentId,
};
use crate::rating::RatingSystem;

// The desk.
pub const DESK: Path = Path::new("/");
pub const REVISION: Path = Path::new("/revision");
pub const DESK_CHECK_IN: Path = Path::new("/desk/check-in");
pub const DESK_NEWCOMER: Path = Path::new("/desk/newcomer");
pub const DESK_PRESENCE: Path<MemberId> = Path::new("/desk/present/{id}");
pub const START_BOARD: Path = Path::new("/desk/boards");
pub const FINISH_BOARD: Path<BoardId> = Path::new("/desk/boards/{id}/finish");
pub const CANCEL_BOARD: Path<BoardId> = Path::new("/desk/boards/{id}/cancel");
pub const RECORD_AT_THE_DESK: Path = Path::new("/desk/games");
pub const UNDO_AT_THE_DESK: Path<GameId> = Path::new("/desk/games/{id}/undo");
pub const HANDICAP: Path = Path::new("/handicap");
pub const WALL: Path = Path::new("/wall");

// A member's own phone.
pub const ME: Path = Path::new("/me");
pub const MY_REVISION: Path = Path::new("/me/revision");
pub const MY_PRESENCE: Path = Path::new("/me/presence");
pub const CONFIRM_MY_SLIP: Path<SlipId> = Path::new("/me/slips/{id}/confirm");
pub const REJECT_MY_SLIP: Path<SlipId> = Path::new("/me/slips/{id}/reject");
pub const MY_OPPONENTS: Path = Path::new("/me/opponents");
pub const MY_OPPONENT: Path<MemberId> = Path::new("/me/opponents/{id}");

// Members.
pub const MEMBERS: Path = Path::new("/members");
pub const SUGGESTIONS: Path = Path::new("/members/suggestions");
pub const MEMBER: Path<MemberId> = Path::new("/members/{id}");
pub const EDIT_MEMBER: Path<MemberId> = Path::new("/members/{id}/edit");
pub const SET_ACTIVE: Path<MemberId> = Path::new("/members/{id}/active");
pub const FIND_AT_OGS: Path<MemberId> = Path::new("/members/{id}/ogs");
pub const DELETE_MEMBER: Path<MemberId> = Path::new("/members/{id}/delete");
pub const ERASE_MEMBER: Path<MemberId> = Path::new("/members/{id}/erase");
pub const MERGE: Path<MemberId> = Path::new("/members/{id}/merge");
pub const UNMERGE: Path<MemberId> = Path::new("/members/{id}/unmerge");
pub const DELETE_RANK: Path<MemberId, i64> = Path::new("/members/{id}/ranks/{step}/delete");
pub const DELETE_STATUS_CHANGE: Path<MemberId, i64> = Path::new("/members/{id}/status-changes/{change}/delete");
pub const MARK_FOR_THE_SITE: Path<MemberId> = Path::new("/members/{id}/site");
pub const GIVE_SURNAME: Path<MemberId> = Path::new("/members/{id}/surname");
pub const PROMOTE: Path<MemberId> = Path::new("/members/{id}/promotion");
pub const KEEP_APART: Path<MemberId> = Path::new("/members/{id}/apart");
pub const STOP_KEEPING_APART: Path<MemberId, KeptApartId> = Path::new("/members/{id}/apart/{mark}/delete");
pub const OPENING_POINTS: Path<MemberId> = Path::new("/members/{id}/opening");
pub const ADJUST: Path<MemberId> = Path::new("/members/{id}/adjustments");
pub const VOID_ADJUSTMENT: Path<MemberId, AdjustmentId> = Path::new("/members/{id}/adjustments/{adjustment}/void");
pub const VOID_SHIFT: Path<MemberId, ShiftId> = Path::new("/members/{id}/shifts/{shift}/void");
pub const PHONES: Path = Path::new("/members/phones");
pub const INVITE_PHONE: Path<MemberId> = Path::new("/members/{id}/phone");
pub const SIGN_PHONE_OUT: Path<MemberId> = Path::new("/members/{id}/phone/sign-out");
pub const ATTENDANCE: Path = Path::new("/members/attendance");
pub const ATTENDANCE_WORKBOOK: Path = Path::new("/members/attendance.xlsx");
pub const ATTENDANCE_DAY: Path = Path::new("/members/day");
pub const DELETE_VISIT: Path<MemberId> = Path::new("/members/{id}/visit/delete");
pub const DUES: Path = Path::new("/members/dues");
pub const PAY: Path<MemberId> = Path::new("/members/{id}/pay");
pub const TAKINGS: Path = Path::new("/members/takings");
pub const TAKINGS_WORKBOOK: Path = Path::new("/members/takings.xlsx");
pub const DELETE_PAYMENT: Path<PaymentId> = Path::new("/members/takings/{id}/delete");

// Games.
pub const GAMES: Path = Path::new("/games");
pub const GAME: Path<GameId> = Path::new("/games/{id}");
pub const VOID_GAME: Path<GameId> = Path::new("/games/{id}/void");
pub const RESTORE_GAME: Path<GameId> = Path::new("/games/{id}/restore");
pub const PAPER_CARDS: Path = Path::new("/games/day");
pub const VOID_PAPER_GAME: Path<GameId> = Path::new("/games/day/{id}/void");
pub const SLIPS: Path = Path::new("/games/slips");
pub const CONFIRM_SLIP: Path<SlipId> = Path::new("/games/slips/{id}/confirm");
pub const REJECT_SLIP: Path<SlipId> = Path::new("/games/slips/{id}/reject");
pub const CHANGES: Path = Path::new("/games/changes");
pub const CLOCK: Path = Path::new("/games/clock");
pub const ACCEPT_DATES: Path = Path::new("/games/clock/accept");
pub const SERIES: Path = Path::new("/series");
pub const ONE_SERIES: Path<SeriesId> = Path::new("/series/{id}");
pub const RECORD_IN_SERIES: Path<SeriesId> = Path::new("/series/{id}/games");
pub const DELETE_SERIES: Path<SeriesId> = Path::new("/series/{id}/delete");

// Standings, and paper.
pub const STANDINGS: Path = Path::new("/standings");
pub const DUE_FOR_PROMOTION: Path = Path::new("/standings/promotion");
pub const AWARDS: Path = Path::new("/standings/awards");
pub const AWARD_CERTIFICATES: Path = Path::new("/standings/awards/certificates");
pub const STANDINGS_WORKBOOK: Path = Path::new("/standings/standings.xlsx");
pub const SHARE: Path = Path::new("/standings/share");
pub const SITE: Path = Path::new("/exports/site");
pub const SITE_FILE: Path = Path::new("/exports/site.zip");
pub const RESULTS_FILE: Path = Path::new("/standings/results.html");
pub const ADVICE: Path = Path::new("/standings/advice");
pub const ACCEPT_ADVICE: Path<MemberId> = Path::new("/standings/advice/{id}");
pub const FAIRNESS: Path = Path::new("/standings/fairness");
pub const RATINGS: Path<RatingSystem> = Path::new("/standings/ratings/{system}");
pub const PRINT_TABLE: Path = Path::new("/print/table");
pub const PRINT_RULES: Path = Path::new("/print/rules");
pub const PRINT_CARDS: Path = Path::new("/print/cards");
pub const PRINT_ROSTER: Path = Path::new("/print/roster");
pub const PRINT_YEAR: Path = Path::new("/print/year");
pub const YEAR_WORKBOOK: Path = Path::new("/print/year.xlsx");
pub const PRINT_REPORT: Path = Path::new("/print/report");

// Tournaments.
pub const TOURNAMENTS: Path = Path::new("/tournaments");
pub const TOURNAMENT: Path<TournamentId> = Path::new("/tournaments/{id}");
pub const TOURNAMENT_STANDINGS: Path<TournamentId> = Path::new("/tournaments/{id}/standings");
pub const TOURNAMENT_SETTINGS: Path<TournamentId> = Path::new("/tournaments/{id}/settings");
pub const PRINT_TOURNAMENT: Path<TournamentId> = Path::new("/tournaments/{id}/print");
pub const DOWNLOAD_TOURNAMENT: Path<TournamentId> = Path::new("/tournaments/{id}/download");
pub const FINISH_TOURNAMENT: Path<TournamentId> = Path::new("/tournaments/{id}/finish");
pub const PAST_WINNERS: Path = Path::new("/tournaments/winners");
pub const NEXT_TOURNAMENT: Path<TournamentId> = Path::new("/tournaments/{id}/next");
pub const SHARED_PLACES: Path<TournamentId> = Path::new("/tournaments/{id}/ties");
pub const MARGINS: Path<TournamentId> = Path::new("/tournaments/{id}/margins");
pub const GIVE_MARGIN: Path<TournamentId, GameId> = Path::new("/tournaments/{id}/margins/{game}");
pub const ENTER_TEAMS: Path<TournamentId> = Path::new("/tournaments/{id}/teams");
pub const MAKE_UP_TEAMS: Path<TournamentId> = Path::new("/tournaments/{id}/teams/deal");
pub const REOPEN_TOURNAMENT: Path<TournamentId> = Path::new("/tournaments/{id}/reopen");
pub const DELETE_TOURNAMENT: Path<TournamentId> = Path::new("/tournaments/{id}/delete");
pub const ENTRANTS: Path<TournamentId> = Path::new("/tournaments/{id}/entrants");
pub const CHANGE_ENTRANT: Path<TournamentId, MemberId> = Path::new("/tournaments/{id}/entrants/{member}");
pub const DELETE_ENTRANT: Path<TournamentId, MemberId> = Path::new("/tournaments/{id}/entrants/{member}/delete");
pub const DIVIDE_INTO_CLASSES: Path<TournamentId> = Path::new("/tournaments/{id}/classes");
pub const PAIR_ROUND: Path<TournamentId> = Path::new("/tournaments/{id}/rounds");
pub const SWAP: Path<TournamentId, i64> = Path::new("/tournaments/{id}/rounds/{round}/swap");
pub const CANCEL_PAIRING: Path<TournamentId, i64> = Path::new("/tournaments/{id}/rounds/{round}/cancel");
pub const TAKE_BACK_ROUND: Path<TournamentId, i64> = Path::new("/tournaments/{id}/rounds/{round}/delete");
pub const RECORD_IN_TOURNAMENT: Path<TournamentId> = Path::new("/tournaments/{id}/games");
pub const UNDO_IN_TOURNAMENT: Path<TournamentId, GameId> = Path::new("/tournaments/{id}/games/{game}/undo");

// Files.
pub const IMPORTS: Path = Path::new("/imports");
pub const RUN_SOURCE: Path = Path::new("/imports/run");
pub const IMPORT: Path<ImportId> = Path::new("/imports/{id}");
pub const SETTLE_ROW: Path<ImportId, ImportRowId> = Path::new("/imports/{id}/rows/{row}");
pub const TAKE_POINTS: Path<ImportId> = Path::new("/imports/{id}/points");

pub const VOID_IMPORTED_GAME: Path<ImportId, GameId> = Path::new("/imports/{id}/games/{game}/void");
pub const UNDO_IMPORT: Path<ImportId> = Path::new("/imports/{id}/undo");
pub const EXPORTS: Path = Path::new("/exports");
pub const EXPORT: Path<&str> = Path::new("/exports/{file}");

// Settings.
pub const WELCOME: Path = Path::new("/welcome");
pub const WELCOME_RULES: Path = Path::new("/welcome/rules");
pub const WELCOME_ROSTER: Path = Path::new("/welcome/roster");
pub const SETTINGS: Path = Path::new("/settings");
pub const FEATURES: Path = Path::new("/settings/features");
pub const TURN_ON: Path = Path::new("/settings/features/on");
pub const PRICES: Path = Path::new("/settings/prices");
pub const RULES: Path = Path::new("/settings/rules");
pub const DELETE_RULES: Path<RulesId> = Path::new("/settings/rules/{id}/delete");
pub const SHIFT: Path = Path::new("/settings/shift");
pub const THRESHOLDS: Path = Path::new("/settings/promotion");
pub const GROUPS: Path = Path::new("/settings/groups");
pub const GROUP: Path<GroupId> = Path::new("/settings/groups/{id}");
pub const DELETE_GROUP: Path<GroupId> = Path::new("/settings/groups/{id}/delete");
pub const DEVICES: Path = Path::new("/settings/devices");
pub const CREATE_TOKEN: Path = Path::new("/settings/devices/tokens");
pub const NETWORK_SWITCH: Path = Path::new("/settings/devices/network");
pub const REVOKE_DEVICE: Path<TokenId> = Path::new("/settings/devices/{id}/revoke");
pub const WITHDRAW_LINK: Path<LinkId> = Path::new("/settings/links/{id}/withdraw");
pub const BACKUPS: Path = Path::new("/settings/backup");
pub const DOWNLOAD_BACKUP: Path = Path::new("/settings/backup/download");
pub const BACK_UP_NOW: Path = Path::new("/settings/backup/now");
pub const SECOND_FOLDER: Path = Path::new("/settings/backup/folder");
pub const RESTORE: Path = Path::new("/settings/backup/restore");
pub const RESTORED: Path = Path::new("/settings/backup/restored");
pub const HANDOVER: Path = Path::new("/settings/handover");

// Coming and going.
pub const SIGN_IN: Path<&str> = Path::new("/sign-in/{secret}");
pub const JOIN: Path = Path::new("/join");
pub const SIGN_OUT: Path = Path::new("/sign-out");
pub const QUIT: Path = Path::new("/quit");
pub const HELP: Path = Path::new("/help");
pub const HELP_TOPIC: Path<&str> = Path::new("/help/{topic}");
pub const API_REFERENCE: Path = Path::new("/api/docs");
