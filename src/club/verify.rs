//! Checks everything that is kept as a cache against what it is derived from.

use super::{boards, cards, references};
use crate::access::Permission;
use crate::error::Result;
use crate::ledger::{Snapshot, Tx, WriteTx};
use crate::model::{Action, Game, Member, Target};
use crate::points::card::Card;
use crate::store::cards::{CardLine, CardRow};
use crate::store::damage::Depth;
use crate::text::{Text, text};

#[derive(Debug, Default)]
pub struct Verification {
    pub cards: usize,
    pub lines: usize,
    pub differences: Vec<Text>,
    /// If so, no repair helps, and the cards were not looked at.
    pub is_damaged: bool,
}

/// Has the database check its pages, and replays every card.
pub async fn check(tx: &mut Tx) -> Result<Verification> {
    tx.require(Permission::KeepData)?;
    let mut verification = Verification::default();
    if let Some(damage) = tx.db.find_damage(Depth::Indexes).await? {
        let damage = damage.replace('\n', " ");
        let difference = text!("The database is damaged: {damage}", "データベースが壊れています（{damage}）。");
        return Ok(Verification { differences: vec![difference], is_damaged: true, ..verification });
    }
    let club = tx.club.clone();
    for member in club.everyone() {
        let (card, lines) = cards::from_entries(tx, member.id).await?;
        verification.cards += 1;
        verification.lines += lines.len();
        for difference in differences(tx, member, card, &lines).await? {
            verification.differences.push(difference.about(&format!("{} ({})", member.name, member.id)));
        }
    }
    for Game { id, .. } in tx.db.games_off_a_card().await? {
        verification
            .differences
            .push(text!("Game {id} is missing from a card.", "対局 {id} がカードに載っていません。"));
    }
    if !club.agrees_with(&Snapshot::load(&mut tx.db, club.revision).await?) {
        verification.differences.push(text!(
            "What this process has in memory differs from the database.",
            "メモリー上の内容がデータベースと一致しません。"
        ));
    }
    Ok(verification)
}

/// Writes every card anew from the games and adjustments.
pub async fn repair(tx: &mut WriteTx) -> Result<()> {
    tx.require(Permission::KeepData)?;
    // Whatever a running server has worked out from the cards is then dropped.
    tx.log_change(Action::Update, Target::CLUB);
    let strays = tx.db.games_off_a_card().await?;
    tx.save_games(&strays).await?;
    references::mend(tx).await?;
    let everyone = tx.club.everyone().map(|member| member.id).collect();
    cards::replay(tx, everyone).await
}

/// Between what is stored of a member, and the card and lines that their entries make.
async fn differences(tx: &mut Tx, member: &Member, card: Card, lines: &[CardLine]) -> Result<Vec<Text>> {
    let mut differences = Vec::new();
    let replayed = CardRow::new(member.id, card);
    match tx.db.get::<CardRow>(member.id).await? {
        None => differences.push(text!("The card is missing.", "カードがありません。")),
        Some(CardRow { total: stored, .. }) if stored != replayed.total => {
            let replayed = replayed.total;
            differences.push(text!(
                "{stored} points are stored, but the entries make {replayed}.",
                "保存されている点数は{stored}点ですが、記録から計算すると{replayed}点です。"
            ));
        }
        Some(stored) if stored != replayed => differences
            .push(text!("The stored record differs from the entries.", "保存されている成績が記録と一致しません。")),
        Some(_) => {}
    }

    let stored = tx.db.lines_of(member.id, None, i64::MAX).await?;
    if stored != lines {
        let line = 1 + stored.iter().zip(lines).take_while(|(stored, line)| stored == line).count();
        differences
            .push(text!("The history differs from line {line} on.", "履歴の{line}行目以降が記録と一致しません。"));
    }
    if !member.is_listed() && lines.iter().any(|line| line.game_id.is_some()) {
        differences
            .push(text!("A merged or removed member still has games.", "統合・削除済みの会員に対局が残っています。"));
    }
    if !member.is_listed() && !boards::under_way_for(tx, member.id).await?.is_empty() {
        differences
            .push(text!("A merged or removed member is on a board.", "統合・削除済みの会員が対局中になっています。"));
    }
    Ok(differences)
}
