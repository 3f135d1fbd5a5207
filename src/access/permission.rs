//! The table of what each role may do.

use strum::VariantArray;

use crate::model::{MemberResults, Role};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    /// The handicap systems, and signing in.
    Anyone,
    /// Handicaps, members, games, standings and series, as far as their public types show them.
    ReadPublic,
    /// Notes, aliases and reasons; the room, the rules, advice and exports.
    ReadPrivate,
    /// A member has it in a club that uses them.
    ReadRatings,
    /// A member's own details, and who has paid.
    ReadDetails,
    /// Naming a member by an alias, which shows that they have it.
    UseAliases,
    ReadImports,
    ReadMetrics,
    ReadAudit,
    KeepMembers,
    /// Games and series.
    KeepGames,
    KeepRoom,
    /// And out.
    CheckIn,
    /// With the next, only a member has it.
    ReadOwnPage,
    ReportOwnGames,
    ReadSlips,
    /// Confirming and rejecting them.
    SettleSlips,
    /// Signing members' phones in and out.
    KeepPhones,
    /// Entrants, rounds and settings, once a tournament is there.
    RunTournaments,
    /// Creating, finishing, reopening and deleting one, and its prizes.
    HoldTournaments,
    /// Importing a file, running a source, and settling held rows.
    Import,
    /// Forcing an import, and undoing one.
    OverruleImports,
    /// Points and ranks by hand: adjustments, shifts, opening points and promotions.
    ChangePoints,
    MergeAndErase,
    /// The settings and the rules.
    SetUpClub,
    /// Tokens and sign-in links.
    ManageAccess,
    SignOut,
    /// Backing up, restoring, verifying and repairing.
    KeepData,
}

/// How far a permission goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Nothing,
    OwnThings,
    Everything,
}

impl Permission {
    /// `None` is the public.
    pub(super) fn reach(self, role: Option<Role>) -> Reach {
        use Role::{Admin, Desk, Import, Member, Read, Wall};
        match (self, role) {
            (Self::ReadOwnPage | Self::ReportOwnGames | Self::ReadPublic, Some(Member)) => Reach::Everything,
            (Self::ReadOwnPage | Self::ReportOwnGames, _) => Reach::Nothing,
            (Self::ReadRatings, Some(Desk | Read | Member)) => Reach::Everything,
            (Self::CheckIn | Self::ReadSlips | Self::SettleSlips, Some(Member)) => Reach::OwnThings,
            (Self::Anyone, _) | (_, Some(Admin)) | (Self::ReadPublic, Some(Wall)) => Reach::Everything,
            (Self::UseAliases | Self::ReadMetrics, Some(Desk | Import | Read)) => Reach::Everything,
            (Self::ReadPublic | Self::ReadPrivate | Self::ReadImports | Self::ReadSlips, Some(Desk | Read)) => {
                Reach::Everything
            }
            (Self::ReadDetails | Self::CheckIn | Self::SettleSlips | Self::KeepPhones, Some(Desk)) => Reach::Everything,
            (Self::KeepMembers | Self::KeepGames | Self::KeepRoom | Self::RunTournaments, Some(Desk)) => {
                Reach::Everything
            }
            (Self::ReadImports | Self::Import, Some(Import)) => Reach::OwnThings,
            (Self::SignOut, Some(_)) => Reach::OwnThings,
            _ => Reach::Nothing,
        }
    }

    /// Whether the club has kept it from members, whose role has it.
    pub(super) fn is_withheld_under(self, setting: MemberResults) -> bool {
        let is_a_change = matches!(self, Self::CheckIn | Self::ReportOwnGames | Self::SettleSlips);
        match setting {
            MemberResults::Off => !matches!(self, Self::Anyone | Self::SignOut),
            MemberResults::ViewOnly => is_a_change,
            MemberResults::Confirmed | MemberResults::Trusted => false,
        }
    }

    /// The roles that have it at all, as in `admin, desk`.
    pub fn role_names(self) -> String {
        let roles = Role::VARIANTS.iter().filter(|&&role| self.reach(Some(role)) != Reach::Nothing);
        roles.map(Role::to_string).collect::<Vec<_>>().join(", ")
    }
}
