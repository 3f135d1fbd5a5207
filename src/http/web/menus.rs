//! The menu and the tabs. Each has only what this visitor may open and this club uses.

use super::visit::Visit;
use crate::access::Permission;
use crate::points::promotion::Method;

/// A path and its label.
type Entry = (&'static str, &'static str);

fn offered<const N: usize>(entries: [(bool, &'static str, &'static str); N]) -> Vec<Entry> {
    entries.into_iter().filter(|(is_offered, ..)| *is_offered).map(|(_, path, label)| (path, label)).collect()
}

impl Visit {
    pub fn menu(&self) -> Vec<Entry> {
        let may_read = self.may(Permission::ReadPublic);
        offered([
            (self.is_signed_in(), "/", self.t("Desk", "受付")),
            (self.may(Permission::ReadOwnPage), "/me", self.t("My page", "マイページ")),
            (may_read && !self.is_signed_in() && !self.is_a_member(), "/handicap", self.t("Handicap", "手合")),
            (may_read, "/members", self.t("Members", "会員")),
            (may_read, "/games", self.t("Games", "対局")),
            (may_read, "/standings", self.t("Standings", "成績")),
            (may_read && self.uses_tournaments(), "/tournaments", self.t("Tournaments", "大会")),
            (may_read && self.uses_series(), "/series", self.t("Series", "番碁")),
            (may_read && !self.is_a_member(), "/print/table", self.t("Print", "印刷")),
            (self.may(Permission::ReadImports), "/imports", self.t("Imports", "取り込み")),
            (self.is_signed_in(), "/exports", self.t("Exports", "書き出し")),
            (self.may(Permission::SetUpClub), "/settings", self.t("Settings", "設定")),
            (self.may(Permission::SetUpClub) && self.is_on_a_desktop(), "/quit", self.t("Quit", "終了")),
        ])
    }

    /// For those who are signed in.
    pub fn standings_tabs(&self) -> Vec<Entry> {
        offered([
            (true, "/standings", self.t("Standings", "成績")),
            (self.uses_promotion(), "/standings/promotion", self.t("Promotion", "昇段・昇級")),
            (self.settings().uses_awards, "/standings/awards", self.t("Awards", "表彰")),
            (self.settings().uses_sharing, "/standings/share", self.t("Share the results", "結果を共有")),
            (true, "/standings/advice", self.t("Advice on points", "持ち点の見直し")),
            (true, "/standings/fairness", self.t("Is the table fair?", "手合割の検証")),
            (self.uses_ratings(), "/standings/ratings/egf", "EGF"),
            (self.uses_ratings(), "/standings/ratings/ogs", "OGS"),
        ])
    }

    /// None in a club that has only the roster.
    pub fn members_tabs(&self) -> Vec<Entry> {
        let keeps_attendance = self.settings().uses_attendance && self.is_signed_in();
        let takes_fees = self.settings().table_fee.is_some() && self.may(Permission::ReadDetails);
        let keeps_phones = self.uses_phones() && self.may(Permission::KeepPhones);
        offered([
            (keeps_attendance || takes_fees || self.shows_dues() || keeps_phones, "/members", self.t("Roster", "名簿")),
            (keeps_attendance, "/members/attendance", self.t("Attendance", "出席の集計")),
            (keeps_attendance || takes_fees, "/members/day", self.title_of_the_day()),
            (self.shows_dues(), "/members/dues", self.t("Dues", "会費")),
            (keeps_phones, "/members/phones", self.t("Phones", "会員のスマホ")),
        ])
    }

    pub fn title_of_the_day(&self) -> &'static str {
        match (self.settings().uses_attendance, self.settings().table_fee) {
            (_, None) => self.t("Who came", "日ごとの出席"),
            (true, Some(_)) => self.t("Who came and paid", "日ごとの出席・席料"),
            (false, Some(_)) => self.t("Table fees", "席料"),
        }
    }

    pub fn settings_tabs(&self) -> Vec<Entry> {
        let has_thresholds = self.club().settings.promotion == Some(Method::Window);
        offered([
            (true, "/settings", self.t("The club", "クラブ")),
            (true, "/settings/rules", self.t("Rules", "手合割と点数")),
            (has_thresholds, "/settings/promotion", self.t("Promotion", "昇段・昇級")),
            (self.settings().uses_groups, "/settings/groups", self.t("Groups", "グループ")),
            (true, "/settings/devices", self.t("Devices", "端末")),
            (true, "/settings/backup", self.t("Backup", "バックアップ")),
            (true, "/settings/handover", self.t("For a successor", "引き継ぎ書")),
        ])
    }
}
