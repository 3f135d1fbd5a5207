//! The plan for a roster. It creates members and updates their details, but never an existing member's points.

mod details;
mod groups;
mod identity;
mod matching;
mod ruling;
#[cfg(test)]
mod tests;
mod warnings;

use self::groups::Groups;
pub use self::identity::row_hash;
use self::identity::{EarlierRows, content_hash, news, remember};
use self::matching::Candidates;
pub use self::ruling::{MemberRuling, follow_rulings};
use super::{Directory, Known, Person, Reason, Setting, points_from_rank};
use crate::formats::{MemberRow, YearRow};
use crate::model::{FilePoints, KnownRow, KnownRowState, Member, MemberId};
use crate::planner::LastReport;
use crate::points::calendar::Moment;
use crate::points::ranks::ClubRank;
use crate::report::{Notice, Status};
use jiff::civil::Date;

#[derive(Default)]
pub struct RosterPlan {
    /// In the file's order.
    pub rows: Vec<RosterRow>,
    /// With their ids.
    pub new_members: Vec<Member>,
    pub points_not_taken: Vec<FilePoints>,
    pub years: Vec<YearToTake>,
    pub warnings: Vec<Notice>,
    /// Whether some row's points have no date, so that a page should ask for one.
    pub has_undated_points: bool,
    last_member: MemberId,
}

/// A row's figures and dues for the year that the import names.
pub struct YearToTake {
    pub row_index: usize,
    pub member: MemberId,
    pub year: i64,
    pub row: YearRow,
    /// When the row's points stood, which is where its figures end.
    pub as_of: Option<Moment>,
}

pub struct RosterRow {
    pub read: MemberRow,
    pub decision: Decision,
    /// Its figures or dues are new to the member. The club sets this, as the planner knows no payments.
    pub has_news_of_a_year: bool,
}

impl RosterRow {
    fn new(read: MemberRow, decision: Decision) -> Self {
        Self { read, decision, has_news_of_a_year: false }
    }

    pub fn status(&self) -> Status {
        match self.decision {
            Decision::Unchanged(_) if self.has_news_of_a_year => Status::Updated,
            _ => self.decision.status(),
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    Add(KnownRow),
    Update {
        was: Box<Member>,
        became: Box<Member>,
        known_row: KnownRow,
    },
    /// With what is to be remembered of the row, if that is new.
    Unchanged(Option<KnownRow>),
    SetAside(KnownRow),
    LeaveOut(Reason),
}

impl Decision {
    pub fn status(&self) -> Status {
        match self {
            Self::Add(_) => Status::Added,
            Self::Update { .. } => Status::Updated,
            Self::Unchanged(_) => Status::Unchanged,
            Self::SetAside(_) => Status::Skipped,
            Self::LeaveOut(reason) => reason.status(),
        }
    }
}

impl RosterPlan {
    pub fn id_of(&self, person: Person) -> MemberId {
        match person {
            Person::Member(id) => id,
            Person::New(place) => MemberId(self.last_member.0 + 1 + place as i64),
        }
    }
}

/// The club as the rows so far have left it.
struct Planner {
    setting: Setting,
    directory: Directory,
    earlier: EarlierRows,
    candidates: Candidates,
    groups: Groups,
    /// What an earlier release made of the source, while that is still to be asked about.
    last_report: Option<LastReport>,
    /// That release may have read a name otherwise, so that its member now looks new.
    may_have_misread_a_name: bool,
    plan: RosterPlan,
}

pub fn plan(known: Known, mut rows: Vec<MemberRow>) -> RosterPlan {
    // The row then reads differently once that day has come, and is taken again.
    let today = known.setting.calendar.day_of(known.setting.now);
    for row in &mut rows {
        let joining = row.joined_on.take_if(|day| *day > today);
        // Someone who has come back may still have the day on which they once left.
        let is_out_of_order = |day: Date| Some(day) < row.joined_on && row.active != Some(true);
        let leaving = row.left_on.take_if(|day| *day > today || is_out_of_order(*day));
        if let Some(day) = leaving.or(joining) {
            row.day_not_taken = Some(day.to_string());
        }
    }
    let mut planner = Planner::new(known, &rows);
    for read in rows {
        let decision = planner.decide(&read).unwrap_or_else(Decision::LeaveOut);
        planner.plan.rows.push(RosterRow::new(read, decision));
    }
    planner.finish()
}

impl Planner {
    fn new(Known { setting, directory, known_rows, earlier_release, .. }: Known, rows: &[MemberRow]) -> Self {
        let has_undated_points = rows.iter().any(details::may_be_todays);
        let groups = Groups::new(&setting.groups, rows, &known_rows);
        let (earlier, last_report) = (EarlierRows::new(known_rows), earlier_release.last_report);
        Self {
            plan: RosterPlan { last_member: setting.last_member, has_undated_points, ..RosterPlan::default() },
            may_have_misread_a_name: last_report.is_some() && earlier.has_lost_a_name(rows),
            candidates: Candidates::new(rows, &directory),
            groups,
            earlier,
            last_report,
            setting,
            directory,
        }
    }

    fn finish(self) -> RosterPlan {
        let mut plan = self.plan;
        let numbered = |person| Member { id: plan.id_of(person), ..self.directory.get(person).clone() };
        let new_members = self.directory.new_people().map(numbered).collect();
        plan.new_members = new_members;
        let added = plan.rows.iter().filter(|row| matches!(row.decision, Decision::Add(_))).map(|row| &row.read);
        let by_rank: Vec<&str> =
            added.filter(|row| row.points.is_none() && row.rank.is_some()).map(|row| row.name.as_str()).collect();
        plan.warnings.extend(points_from_rank(&by_rank));

        let updated = plan.rows.iter().filter_map(|row| match &row.decision {
            Decision::Update { became, .. } => Some(&**became),
            _ => None,
        });
        let written: Vec<&Member> = updated.chain(&plan.new_members).collect();
        plan.warnings.extend(warnings::new_groups(&self.setting.groups, &written));
        plan.warnings.extend(warnings::lost_zeros(&written));
        plan.warnings.extend(warnings::figures_of_a_year(&plan.rows, &plan.years));
        plan.warnings.extend(warnings::days_not_taken(&plan.rows));
        plan.warnings.extend(warnings::pending_points_settled(&plan.rows, &self.setting.rules));
        plan
    }

    fn decide(&mut self, row: &MemberRow) -> Result<Decision, Reason> {
        let known_row = self.earlier.take(row);
        let is_same_row = known_row.content_hash == content_hash(row);
        let is_redone = !self.setting.policy.scheduled && known_row.state == KnownRowState::UpdateUndone;
        let known = known_row.member_id.map(|id| self.directory.current(id));
        let person = match known.map(|person| (person, self.directory.get(person))) {
            None if known_row.state == KnownRowState::Ignored && is_same_row => return Err(Reason::SetAside),
            None if let Some(crossing) = row.crossed_out => return Err(Reason::CrossedOut(crossing, None)),
            // Crossing a member out changes nothing of theirs. Whether they have left is for the desk to say.
            Some((_, member)) if row.crossed_out.is_some() && !is_same_row && !member.removed => {
                return Ok(Decision::Unchanged(None));
            }
            Some((_, member)) if let Some(crossing) = row.crossed_out.filter(|_| member.removed && !member.erased) => {
                return Err(Reason::CrossedOut(crossing, None));
            }
            None => self.candidates.find(row, &self.directory)?,
            Some((_, member)) if member.removed && !member.erased && !self.setting.policy.scheduled => {
                self.candidates.find(row, &self.directory)?
            }
            // Someone who was erased, removed or merged away is not brought back by a file that still lists them.
            Some((person, member)) if member.erased || member.removed || person.id() != known_row.member_id => {
                return Ok(Decision::Unchanged(None));
            }
            Some((person, _)) if is_redone => Some(person),
            Some((person, member)) if is_same_row => {
                self.candidates.give_a_row(person, member, row.place.line);
                self.compare_points(person, row);
                self.note_the_year(person, row);
                return Ok(Decision::Unchanged(None));
            }
            Some((person, member)) => {
                let news = news(row, &known_row, &member.name);
                return self.update(person, &news, remember(row, known_row));
            }
        };
        let known_row = remember(row, known_row);
        match person {
            Some(person) => self.update(person, row, known_row),
            None if self
                .last_report
                .as_ref()
                .is_some_and(|report| self.may_have_misread_a_name || report.passed_over(&row.place)) =>
            {
                Err(Reason::ReadDifferently(None))
            }
            None => self.directory.doubt_about(&row.name).map_or_else(|| self.create(row, known_row), Err),
        }
    }

    fn create(&mut self, row: &MemberRow, known_row: KnownRow) -> Result<Decision, Reason> {
        let person = self.directory.add_new(details::new_member(row, &self.directory, &self.setting, &self.groups)?);
        self.candidates.give_a_row(person, self.directory.get(person), row.place.line);
        self.note_the_year(person, row);
        let member_id = Some(self.plan.id_of(person));
        Ok(Decision::Add(KnownRow {
            member_id,
            state: KnownRowState::Owned,
            import_id: Default::default(),
            ..known_row
        }))
    }

    fn update(&mut self, person: Person, row: &MemberRow, known_row: KnownRow) -> Result<Decision, Reason> {
        let was = self.directory.get(person).clone();
        if was.erased {
            return Ok(Decision::Unchanged(None));
        }
        if let Some(line) = self.candidates.line_of(person) {
            return Err(Reason::SecondRow { line, name: was.name, person });
        }
        let became = details::updated(person, row, &self.directory, &self.setting, &self.groups)?;
        self.candidates.give_a_row(person, &became, row.place.line);
        self.compare_points(person, row);
        self.note_the_year(person, row);
        if let Some(rank) = became.rank().filter(|_| row.points.is_none() && became.rank() != was.rank()) {
            self.compare_the_rank_of_the_points(was.id, rank);
        }
        let known_row = KnownRow { member_id: person.id(), state: KnownRowState::Owned, ..known_row };
        if became == was {
            return Ok(Decision::Unchanged(Some(known_row)));
        }
        self.directory.put(person, became.clone());
        Ok(Decision::Update { was: was.into(), became: became.into(), known_row })
    }

    /// Where ranks follow the points, a new rank means nothing until the points are moved to it.
    fn compare_the_rank_of_the_points(&mut self, member: MemberId, rank: ClubRank) {
        let Setting { rules, points, calendar, now, .. } = &self.setting;
        let ranks = rules.ranks();
        if rules.rank_follows_points && ranks.of_points(points[&member]) != rank {
            let (points, as_of) = (ranks.starting_points(rank), Some(calendar.moment(*now)));
            self.plan.points_not_taken.push(FilePoints { member, points, as_of, agreed: false, may_be_todays: false });
        }
    }

    fn note_the_year(&mut self, person: Person, row: &MemberRow) {
        let Some(year) = self.setting.policy.year.filter(|_| !row.year.is_blank()) else { return };
        let (member, as_of) = (self.plan.id_of(person), details::points_as_of(row, &self.setting).ok().flatten());
        self.plan.years.push(YearToTake { row_index: self.plan.rows.len(), member, year, row: row.year, as_of });
    }

    /// Notes the row's points unless the member was opened with them, or was opened at a later date.
    fn compare_points(&mut self, person: Person, row: &MemberRow) {
        let (member, points) = (self.directory.get(person), row.points.map(i64::from));
        let (Some(points), Ok(as_of)) =
            (points.filter(|&points| crate::limits::points(points).is_ok()), details::points_as_of(row, &self.setting))
        else {
            return;
        };
        let were_taken =
            member.opening_points == points && as_of.is_none_or(|as_of| member.points_as_of == Some(as_of));
        let are_outdated = as_of.is_some_and(|as_of| member.opening().includes(as_of));
        let agreed = self.setting.points[&member.id] == points;
        if (!agreed || as_of.is_some()) && !were_taken && !are_outdated {
            self.plan.points_not_taken.push(FilePoints {
                member: member.id,
                points,
                as_of,
                agreed,
                may_be_todays: details::has_undated_points(row, &self.setting.policy),
            });
        }
    }
}
