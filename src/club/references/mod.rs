//! The one list of what refers to a member or a game. Merge, removal, erasure and undo go through it.
//!
//! A new table that refers to either gets a variant here, and the compiler then asks what each of those does to it.
//! A test holds the list to the schema's foreign keys.

mod entries;
mod erasure;
mod games;
mod merging;
mod removal;

use strum::VariantArray;

pub use self::erasure::erase;
pub use self::games::{after_restoring, before_undoing};
pub use self::merging::{hand_back, hand_over, refuse_if_they_meet};
pub use self::removal::{Tie, let_go, ties};
use crate::error::Result;
use crate::ledger::WriteTx;
use crate::model::Member;

#[derive(Debug, Clone, Copy, VariantArray)]
enum ToMember {
    Games,
    Series,
    Boards,
    Attendance,
    /// With `Fees`: they stay with a member who is merged away, and are read as the other's.
    Visits,
    Fees,
    KeptApart,
    Slips,
    /// Tokens and sign-in links. Like visits, they are read as the other's after a merge.
    Phones,
    /// In tournaments. Their pairings refer to these, and so follow them.
    Entries,
    Adjustments,
    /// Those who were merged into the member.
    MergedMembers,
    /// The record of the member's own merge into another.
    Merge,
    /// It follows the games and adjustments.
    Card,
    /// What a source's rows said. An import reads these through merges, and never acts on a removed member.
    ImportRows,
}

#[derive(Debug, Clone, Copy, VariantArray)]
enum ToGame {
    Boards,
    /// Every change to a tournament's game goes through `tournaments::follow_change`, which keeps them.
    Pairings,
    /// A slip is read together with its game as that then stands.
    Slips,
    /// They follow the game.
    CardLines,
    /// What a source's rows became. An import reads the game as it then stands.
    ImportRows,
    /// The games that a merge moved.
    Merges,
    /// Those that a person has said were no visit.
    Visits,
}

impl ToMember {
    fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Games => &["games.first_id", "games.second_id", "games.winner_id"],
            Self::Series => &["series.a_id", "series.b_id"],
            Self::Boards => &["boards.black_id", "boards.white_id"],
            Self::Attendance => &["attendance.member_id"],
            Self::Visits => &["visits.member_id"],
            Self::Fees => &["payments.member_id"],
            Self::KeptApart => &["kept_apart.first_id", "kept_apart.second_id"],
            Self::Slips => &["slips.member_id", "slips.opponent_id"],
            Self::Phones => &["tokens.member_id", "sign_in_links.member_id"],
            Self::Entries => &["entrants.member_id"],
            Self::Adjustments => &["adjustments.member_id"],
            Self::MergedMembers => &["members.merged_into"],
            Self::Merge => &["merges.member_id"],
            Self::Card => &["cards.member_id", "card_lines.member_id"],
            Self::ImportRows => &[
                "bindings.first_id",
                "bindings.second_id",
                "bindings.winner_id",
                "bindings.member_id",
                "import_rows.member_ids",
            ],
        }
    }
}

impl ToGame {
    fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Boards => &["boards.game_id", "boards.undone_game_id"],
            Self::Pairings => &["pairings.game_id"],
            Self::Slips => &["slips.game_id"],
            Self::CardLines => &["card_lines.game_id"],
            Self::ImportRows => &["bindings.game_id", "import_rows.game_id"],
            Self::Merges => &["merges.games"],
            Self::Visits => &["visits.ignored_games"],
        }
    }
}

/// Each column that is accounted for, with the table that it refers to.
pub fn columns() -> Vec<(&'static str, &'static str)> {
    let to_members = ToMember::VARIANTS.iter().flat_map(|kind| kind.columns()).map(|column| (*column, "members"));
    let to_games = ToGame::VARIANTS.iter().flat_map(|kind| kind.columns()).map(|column| (*column, "games"));
    to_members.chain(to_games).collect()
}

/// Release 0.1.0 left boards and marks behind in a merge, and removed members to whom something still referred.
pub async fn mend(tx: &mut WriteTx) -> Result<()> {
    let gone: Vec<Member> = tx.club.everyone().filter(|member| !member.is_listed()).cloned().collect();
    for member in gone.iter().filter(|member| member.removed) {
        removal::bring_back_if_tied(tx, member).await?;
    }
    for member in &gone {
        let mut from = member.id;
        while let Some(into) = tx.club.member(from).merged_into {
            merging::hand_over_the_rest(tx, from, into).await?;
            from = into;
        }
    }
    Ok(())
}
