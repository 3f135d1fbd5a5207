use super::*;
use crate::model::{Game, ImportId, KnownRow, KnownRowId, KnownRowState, MemberId};
use crate::planner::LastReport;
use crate::planner::testing::{drafts, known};
use crate::planner::{Mode, Policy};

/// What a source's earlier files have left in the club.
#[derive(Default)]
struct Source {
    known_rows: Vec<KnownRow>,
    games: Vec<Game>,
    is_of_the_first_release: bool,
}

impl Source {
    fn after(rows: &str) -> Self {
        let (plan, mut source) = (Self::default().plan(rows, Policy::default()), Self::default());
        for (id, row) in (1..).zip(plan.added()) {
            let known_row = plan.known_row(row, KnownRowState::Owned, Some(GameId(id)));
            source.known_rows.push(KnownRow { id: KnownRowId(id), import_id: ImportId(1), ..known_row });
            source.games.push(Game { id: GameId(id), ..plan.new_game(row) });
        }
        source
    }

    fn plan(&self, rows: &str, policy: Policy) -> GamesPlan {
        let mut drafts = drafts(&format!("date,name,opponent,result,komi\n{}", rows.replace("06-", "2026-06-")));
        let earlier_release = EarlierRelease {
            imports: self.is_of_the_first_release.then_some(ImportId(1)).into_iter().collect(),
            last_report: self.is_of_the_first_release.then(LastReport::default),
        };
        let matched = match_rows(Known { earlier_release, ..known(policy, self.known_rows.clone()) }, &mut drafts);
        let (wanted, mut stored) = (Wanted::by(&matched), StoredGames::default());
        for game in &self.games {
            stored.consider(game, &wanted);
            stored.games.extend(wanted.games.contains(&game.id).then(|| (game.id, game.clone())));
        }
        plan(matched, stored)
    }
}

/// Each row's status, or if it is left out its code.
fn fates(plan: &GamesPlan) -> String {
    let fate = |row: &Row| match &row.decision {
        Decision::LeaveOut(reason) => reason.notice().code.into_owned(),
        _ => row.status().map_or("mirror", Into::into).to_owned(),
    };
    plan.rows.iter().map(fate).collect::<Vec<_>>().join(" ")
}

fn sync() -> Policy {
    Policy { mode: Mode::Sync, ..Policy::default() }
}

#[test]
fn a_growing_file_adds_only_its_new_rows_however_the_names_are_now_spelled() {
    let source = Source::after("06-01,Ann Lee,Ben Ito,win");
    assert_eq!(fates(&source.plan("06-01,1,2,win\n06-01,1,2,win", Policy::default())), "unchanged added");
}

#[test]
fn both_sides_of_a_game_are_one_game_unless_they_disagree() {
    let plan = Source::default().plan("06-01,1,2,win\n06-01,2,1,loss\n06-02,1,3,win\n06-02,3,1,win", Policy::default());
    assert_eq!(fates(&plan), "added mirror contradiction contradiction");
}

#[test]
fn a_changed_result_is_a_question_in_append_and_a_correction_in_sync() {
    let source = Source::after("06-01,1,2,win");
    assert_eq!(fates(&source.plan("06-01,1,2,loss", Policy::default())), "possible_correction");
    let changes = source.plan("06-01,1,2,loss", sync()).changes();
    assert_eq!(Vec::from_iter(changes.iter().map(|change| change.became.winner_id)), [Some(MemberId(2))]);
}

#[test]
fn sync_withdraws_nothing_while_a_row_is_held() {
    let source = Source::after("06-01,1,2,win\n06-02,1,3,win");
    assert_eq!(source.plan("06-01,1,2,win", sync()).withdrawn().count(), 1);
    let plan = source.plan("06-01,1,2,win\n06-02,1,Cy Li,win", sync());
    assert_eq!((plan.withdrawn().count(), &*plan.warnings[0].code), (0, "withdrawals_waiting"));
}

#[test]
fn sync_refuses_a_file_that_has_lost_most_of_its_rows() {
    let source = Source::after(&(10..22).map(|day| format!("2026-05-{day},1,2,win\n")).collect::<String>());
    assert!(source.plan("2026-05-10,1,2,win", sync()).refusal.is_some());
    assert!(source.plan("2026-05-10,1,2,win", Policy { force: true, ..sync() }).refusal.is_none());
}

#[test]
fn one_row_is_held_for_each_game_that_came_in_another_way() {
    let desk = Source { known_rows: Vec::new(), ..Source::after("06-01,1,2,loss") };
    assert_eq!(fates(&desk.plan("06-01,1,2,win\n06-01,1,2,loss", Policy::default())), "added possible_duplicate");
}

#[test]
fn a_new_member_is_made_only_for_a_row_that_goes_in() {
    let policy = Policy { create_members: true, default_points: Some(90), ..Policy::default() };
    let plan = Source::default().plan("2030-01-01,Di,1,win\n06-01,Ed,1,win\n06-01,Lee Ann,2,win", policy);
    assert_eq!(fates(&plan), "bad_date added similar_name");
    assert_eq!(Vec::from_iter(plan.new_members.iter().map(|member| (member.id, &*member.name))), [(MemberId(4), "Ed")]);
}

#[test]
fn other_terms_are_a_possible_correction_and_in_sync_only_if_an_earlier_release_read_the_row() {
    let mut source = Source::after("06-01,1,2,win");
    assert_eq!(fates(&source.plan("06-01,1,2,win,-3", Policy::default())), "possible_correction");
    assert_eq!(fates(&source.plan("06-01,1,2,win,-3", sync())), "updated");
    source.is_of_the_first_release = true;
    assert_eq!(fates(&source.plan("06-01,1,2,win,-3", sync())), "possible_correction");
}
