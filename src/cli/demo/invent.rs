//! An invented club with a year of games.

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};

use crate::club::games::{self, GameDraft};
use crate::club::members::{self, NewMember};
use crate::club::room::{self, CheckIn, NewBoard};
use crate::club::series::{self, NewSeries};
use crate::club::settings::{self, ClubPatch};
use crate::error::Result;
use crate::handicap::{Formula, RankBands};
use crate::ledger::WriteTx;
use crate::model::{Feature, MemberId, MemberRef};
use crate::points::calendar::When;
use crate::points::promotion::Method;
use crate::text::{Language, text};

const ZONE: &str = "Asia/Tokyo";

const MEMBERS: &str = "青柳 宗一 あおやぎ そういち,石塚 文代 いしづか ふみよ,上原 辰夫 うえはら たつお,榎本 澄江 えのもと すみえ,\
    大貫 耕作 おおぬき こうさく,柏木 志津 かしわぎ しづ,桐生 武雄 きりゅう たけお,久保寺 章 くぼでら あきら,小金井 春子 こがねい はるこ,\
    真田 喜八 さなだ きはち,篠崎 千代 しのざき ちよ,須賀 勘治 すが かんじ,瀬戸口 稔 せとぐち みのる,高瀬 和枝 たかせ かずえ,\
    津村 源三 つむら げんぞう,戸倉 芳江 とくら よしえ,成瀬 陽太 なるせ ようた,野々村 巌 ののむら いわお,早乙女 葵 さおとめ あおい,\
    日下部 昇 くさかべ のぼる,藤代 敏子 ふじしろ としこ,真壁 正吾 まかべ しょうご,望月 蓮 もちづき れん,和久井 節 わくい せつ";

const GAMES_PER_MEETING: i64 = 12;

/// A member's points, and the strength that they are trying to follow.
struct Player {
    id: MemberId,
    points: i64,
    strength: i64,
}

pub async fn invent(tx: &mut WriteTx, language: Language) -> Result<()> {
    let name = Some(text!("Kotori Go Club", "ことり囲碁クラブ").say(language));
    let patch = ClubPatch {
        name,
        time_zone: Some(ZONE.into()),
        language: Some(language.to_string()),
        promotion: Some(Some(Method::Window)),
        ..ClubPatch::turning_on(&[Feature::Series, Feature::Ratings])
    };
    settings::change(tx, patch).await?;

    let mut rng = Rng::with_seed(19);
    let mut players = enrol(tx, &mut rng).await?;
    let afternoon = tx.club.calendar.beginning(When::Local(tx.today().at(13, 0, 0, 0))).at;
    play_a_year(tx, &mut players, afternoon, &mut rng).await?;
    begin_a_match_of_ten(tx, afternoon).await?;
    open_the_room(tx).await
}

async fn enrol(tx: &mut WriteTx, rng: &mut Rng) -> Result<Vec<Player>> {
    let mut players = Vec::new();
    for (index, words) in (0..).zip(MEMBERS.split(',').map(|member| member.split(' ').collect::<Vec<_>>())) {
        let points = 250 - 5 * index + rng.i64(-6..=6);
        let new = NewMember {
            name: words[..2].join(" "),
            reading: Some(words[2..].join(" ")),
            number: Some((index + 1).to_string()),
            points: Some(points),
            rank: Some(RankBands::default().rank(points).to_string()),
            newcomer: Some(false),
            ..NewMember::default()
        };
        players.push(Player {
            id: members::add(tx, new).await?.facts.id,
            points,
            strength: points + if index % 12 == 6 { 50 } else { rng.i64(-6..=6) },
        });
    }

    Ok(players)
}

async fn play_a_year(tx: &mut WriteTx, players: &mut [Player], afternoon: Timestamp, rng: &mut Rng) -> Result<()> {
    for days_ago in (1..=365).rev().filter(|day| matches!(day % 7, 1 | 4)) {
        for game in 0..GAMES_PER_MEETING {
            let at = afternoon - SignedDuration::from_hours(24 * days_ago) + SignedDuration::from_mins(20 * game);
            games::record(tx, play(players, at, rng)).await?;
        }
    }
    Ok(())
}

fn member(id: i64) -> MemberRef {
    MemberId(id).into()
}

async fn begin_a_match_of_ten(tx: &mut WriteTx, afternoon: Timestamp) -> Result<()> {
    let (a, b) = (member(1), member(2));
    let match_of_ten = NewSeries {
        a,
        b,
        system: None,
        step: Some(0),
        margin: None,
        order: None,
        first_black: None,
        length: Some(10),
        stop_on_change: None,
    };
    let series = Some(Some(series::start(tx, match_of_ten).await?.id));
    for (weeks_ago, winner) in (1..=5).rev().zip([1, 2, 1, 1, 1]) {
        let played_at = Some(Some((afternoon - SignedDuration::from_hours(24 * 7 * weeks_ago)).to_string()));
        let (winner, loser) = (Some(member(winner)), Some(member(3 - winner)));
        games::record(tx, GameDraft { winner, loser, series, played_at, ..GameDraft::default() }).await?;
    }
    Ok(())
}

async fn open_the_room(tx: &mut WriteTx) -> Result<()> {
    for id in [3, 12, 7, 18, 9, 21, 14, 5, 23] {
        room::check_in(tx, &member(id), CheckIn { resting: id == 23 }).await?;
    }
    for [a, b] in [[4, 8], [15, 16]].map(|pair| pair.map(member)) {
        let new = NewBoard {
            a,
            b,
            black: None,
            stones: None,
            komi: None,
            board: None,
            rated: None,
            series: None,
            tournament: None,
        };
        room::start_board(tx, new).await?;
    }
    Ok(())
}

/// Two members near in strength play at the table's terms, and the one who is under-rated is likelier to win.
fn play(players: &mut [Player], at: Timestamp, rng: &mut Rng) -> GameDraft {
    let distance = rng.usize(1..=6);
    let first = rng.usize(..players.len() - distance);
    let mut pair = players.get_disjoint_mut([first, first + distance]).expect("two different members");
    pair.sort_by_key(|player| player.points);
    let [black, white] = pair;
    let terms = Formula::RYOKUSEIKAI.terms(black.points.abs_diff(white.points) as u32);
    let edge = (black.strength - black.points) - (white.strength - white.points);
    let black_wins = rng.f64() < 1.0 / (1.0 + (-0.06 * edge as f64).exp());
    let step = if black_wins { 1 } else { -1 };
    black.points += step;
    white.points -= step;
    let margin = if rng.bool() { "R".to_owned() } else { rng.u32(1..20).to_string() };
    GameDraft {
        black: Some(MemberRef::Id(black.id)),
        white: Some(MemberRef::Id(white.id)),
        result: Some(format!("{}+{margin}", if black_wins { 'B' } else { 'W' })),
        stones: Some(Some(terms.stones.count().into())),
        komi: Some(Some(terms.komi.points())),
        played_at: Some(Some(at.to_string())),
        ..GameDraft::default()
    }
}
