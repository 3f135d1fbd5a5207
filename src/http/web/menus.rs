//! The menu and the tabs. Each has only what this visitor may open and this club uses.

use super::address::{Address, Path};
use super::payments::{shows, shows_any};
use super::request::PageRequest;
use crate::access::Permission;
use crate::http::web::path;
use crate::http::web::prelude::words;
use crate::model::{Feature, Per};
use crate::points::promotion::Method;
use crate::rating::RatingSystem;
use crate::text::{Text, label, term, text};

/// A path and its label.
type Entry = (Address, String);

fn offered<const N: usize>(request: &PageRequest, entries: [(bool, Path, Text); N]) -> Vec<Entry> {
    let offered = entries.into_iter().filter(|(is_offered, ..)| *is_offered);
    offered.map(|(_, path, label)| (path.into(), label.say(request.language))).collect()
}

pub fn menu(request: &PageRequest) -> Vec<Entry> {
    let may_read = request.may(Permission::ReadPublic);
    offered(
        request,
        [
            (request.is_signed_in(), path::DESK, label::DESK),
            (request.may(Permission::ReadOwnPage), path::ME, text!("My page", "マイページ")),
            (may_read && !request.is_signed_in() && !request.is_a_member(), path::HANDICAP, term::HANDICAP),
            (may_read, path::MEMBERS, label::MEMBERS),
            (may_read, path::GAMES, label::GAMES),
            (may_read, path::STANDINGS, label::STANDINGS),
            (may_read && request.uses(Feature::Tournaments), path::TOURNAMENTS, label::TOURNAMENTS),
            (may_read && request.uses(Feature::Series), path::SERIES, term::SERIES),
            (may_read && !request.is_a_member(), path::PRINT_TABLE, text!("Print and files", "印刷・ファイル")),
            (request.may(Permission::SetUpClub), path::SETTINGS, label::SETTINGS),
        ],
    )
}

/// Whether the page belongs under this entry of the menu.
pub fn is_current(request: &PageRequest, entry: &Address) -> bool {
    let is_about_files = request.is_under(path::IMPORTS) || request.is_under(path::EXPORTS);
    request.is_under(entry) || (is_about_files && entry.path == path::PRINT_TABLE.as_str())
}

/// Those of them that this visitor could turn on.
pub fn unused(request: &PageRequest, features: &[Feature]) -> Vec<Feature> {
    let is_in_use = |feature| request.uses(feature) || (feature == Feature::Dues && shows_any(request));
    features.iter().copied().filter(|&feature| !is_in_use(feature) && request.may(Permission::SetUpClub)).collect()
}

pub fn paper_tabs(request: &PageRequest) -> Vec<Entry> {
    let may_read = request.may(Permission::ReadPublic);
    offered(
        request,
        [
            (may_read, path::PRINT_TABLE, term::HANDICAP_TABLE),
            (may_read, path::PRINT_RULES, text!("The rules", "対局規定")),
            (may_read, path::PRINT_CARDS, text!("Members' cards", "会員カード")),
            (request.is_signed_in(), path::PRINT_ROSTER, text!("Roster", "会員名簿")),
            (may_read, path::PRINT_REPORT, text!("The month's report", "月間成績表")),
            (request.may(Permission::ReadDetails), path::PRINT_YEAR, text!("The year's report", "総会資料")),
            (request.may(Permission::ReadImports), path::IMPORTS, label::IMPORTS),
            (request.is_signed_in(), path::EXPORTS, text!("Exports", "書き出し")),
        ],
    )
}

/// None for a visitor who may see only the standings.
pub fn standings_tabs(request: &PageRequest) -> Vec<Entry> {
    let is_signed_in = request.is_signed_in();
    let shows_ratings = request.uses(Feature::Ratings) && request.may(Permission::ReadRatings);
    let mut tabs = offered(
        request,
        [
            (is_signed_in || shows_ratings, path::STANDINGS, label::STANDINGS),
            (is_signed_in && request.club().settings.promotion.is_some(), path::DUE_FOR_PROMOTION, term::PROMOTION),
            (is_signed_in && request.uses(Feature::Awards), path::AWARDS, text!("Awards", "表彰")),
            (is_signed_in && request.uses(Feature::Sharing), path::SHARE, label::SHARE_THE_RESULTS),
            (
                is_signed_in && words::club_shows_points(request.context()),
                path::ADVICE,
                text!("Advice on points", "持ち点の見直し"),
            ),
            (is_signed_in, path::FAIRNESS, text!("Is the table fair?", "手合割の検証")),
        ],
    );
    if shows_ratings {
        tabs.extend(
            [RatingSystem::Egf, RatingSystem::Ogs]
                .map(|system| (path::RATINGS.of(system), system.to_string().to_uppercase())),
        );
    }
    tabs
}

/// None in a club that has only the roster.
pub fn members_tabs(request: &PageRequest) -> Vec<Entry> {
    let keeps_attendance = request.uses(Feature::Attendance) && request.is_signed_in();
    let takes_fees = shows(request, Per::Visit);
    let keeps_phones = request.uses_phones() && request.may(Permission::KeepPhones);
    offered(
        request,
        [
            (keeps_attendance || shows_any(request) || keeps_phones, path::MEMBERS, text!("Roster", "名簿")),
            (keeps_attendance, path::ATTENDANCE, text!("Attendance", "出席の集計")),
            (keeps_attendance || takes_fees, path::ATTENDANCE_DAY, title_of_the_day(request)),
            (shows(request, Per::Year) || shows(request, Per::Month), path::DUES, text!("Dues", "会費")),
            (
                shows_any(request) && !request.club().settings.prices.0.is_empty(),
                path::TAKINGS,
                text!("Takings", "入金の集計"),
            ),
            (keeps_phones, path::PHONES, text!("Phones", "会員のスマホ")),
        ],
    )
}

pub fn title_of_the_day(request: &PageRequest) -> Text {
    match (request.uses(Feature::Attendance), request.club().settings.prices.has(Per::Visit)) {
        (_, false) => text!("Who came", "日ごとの出席"),
        (true, true) => text!("Who came and paid", "日ごとの出席・席料"),
        (false, true) => text!("Table fees", "席料"),
    }
}

pub fn title_of_the_rules(request: &PageRequest) -> Text {
    if words::club_shows_points(request.context()) {
        text!("Rules", "手合割と点数")
    } else {
        text!("Rules", "手合割と段級位")
    }
}

pub fn settings_tabs(request: &PageRequest) -> Vec<Entry> {
    let has_thresholds = matches!(request.club().settings.promotion, Some(Method::Window | Method::Period));
    offered(
        request,
        [
            (true, path::SETTINGS, text!("The club", "クラブ")),
            (true, path::RULES, title_of_the_rules(request)),
            (true, path::FEATURES, text!("What the club uses", "使う機能")),
            (shows_any(request), path::PRICES, text!("Prices", "会費・料金")),
            (has_thresholds, path::THRESHOLDS, term::PROMOTION),
            (request.uses(Feature::Groups), path::GROUPS, label::GROUPS),
            (true, path::DEVICES, label::DEVICES),
            (true, path::BACKUPS, text!("Backup", "バックアップ")),
            (true, path::HANDOVER, text!("For a successor", "引き継ぎ書")),
        ],
    )
}
