//! What a form or a query says, read as people type it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use axum::body::Bytes;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::header;
use axum::http::request::Parts;
use jiff::civil::Date;
use serde::de;
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;

use crate::club::games::GameDraft;
use crate::club::imports::Upload;
use crate::club::page::Paging;
use crate::club::room::BoardResult;
use crate::error::{Error, Result};
use crate::formats::cells;
use crate::formats::cells::pattern;
use crate::model::{MemberId, MemberRef};
use crate::points::calendar::parse_day;
use crate::text::{Text, excerpt, text};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fields {
    pub pairs: Vec<(String, String)>,
}

impl Fields {
    pub fn parse(encoded: &[u8]) -> Self {
        Self::of(form_urlencoded::parse(encoded))
    }

    pub fn of(pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        // No database takes NUL, and a browser sends a line break as CR LF.
        let clean = |text: &str| text.trim().replace('\0', "\u{fffd}").replace("\r\n", "\n");
        Self { pairs: pairs.into_iter().map(|(name, value)| (clean(name.as_ref()), clean(value.as_ref()))).collect() }
    }

    /// A posted form, with its file if it has one.
    pub async fn of_body(parts: &Parts, body: Bytes) -> Result<(Self, Option<Upload>)> {
        if !parts.headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
            return Ok((Self::parse(&body), None));
        }
        let malformed = || Error::malformed(text!("The form cannot be read.", "フォームを読み取れません。"));
        let request = Request::from_parts(parts.clone(), body.into());
        let mut form = Multipart::from_request(request, &()).await.map_err(|_| malformed())?;
        let (mut pairs, mut upload) = (Vec::new(), None);
        while let Some(part) = form.next_field().await.map_err(|_| malformed())? {
            let (name, file_name) = (part.name().unwrap_or_default().to_owned(), part.file_name().map(str::to_owned));
            let bytes = part.bytes().await.map_err(|_| malformed())?;
            match file_name.as_deref() {
                None => pairs.push((name, String::from_utf8_lossy(&bytes).into_owned())),
                Some("") => {}
                Some(_) => upload = Some(Upload { bytes, file_name, content_type: None }),
            }
        }
        Ok((Self::of(pairs), upload))
    }

    /// Empty where it is left out.
    pub fn get(&self, name: &str) -> &str {
        self.pairs.iter().rfind(|(known, _)| known == name).map_or("", |(_, value)| value)
    }

    /// Each ticked box of one name.
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.pairs.iter().filter(move |(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// As in `10, 5, 3`.
    pub fn wholes(&self, name: &str) -> Result<Vec<i64>> {
        let read = |text: &str| {
            let numbers = text.split([',', '、', '，', ' ', '　']).filter(|number| !number.is_empty());
            numbers.map(|number| cells::whole_number(number).map(i64::from)).collect()
        };
        let wanted = text!("Type whole numbers, with commas between.", "整数を「,」で区切って入力してください。");
        Ok(self.read(name, read, wanted)?.unwrap_or_default())
    }

    pub fn has(&self, name: &str) -> bool {
        !self.get(name).is_empty()
    }

    pub fn is(&self, name: &str, value: &str) -> bool {
        self.get(name) == value
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.has(name).then(|| self.get(name).to_owned())
    }

    fn read<T>(&self, name: &str, read: impl FnOnce(&str) -> Option<T>, wanted: Text) -> Result<Option<T>> {
        let unreadable = || {
            let typed = excerpt(self.get(name));
            Error::invalid(name, text!("\"{typed}\" cannot be read.", "「{typed}」を読み取れません。").then(&wanted))
        };
        self.has(name).then(|| read(self.get(name)).ok_or_else(unreadable)).transpose()
    }

    pub fn whole(&self, name: &str) -> Result<Option<i64>> {
        self.read(
            name,
            |text| cells::whole_number(text).map(i64::from),
            text!("Type a whole number.", "整数で入力してください。"),
        )
    }

    pub fn decimal(&self, name: &str) -> Result<Option<f64>> {
        self.read(
            name,
            |text| cells::result::points(&cells::compact(text)),
            text!("Type a number such as 6.5.", "6.5 のように数字で入力してください。"),
        )
    }

    /// A number, or a name such as 二子.
    pub fn stones(&self, name: &str) -> Result<Option<i64>> {
        let read = |text: &str| match cells::terms::handicap(text)? {
            (stones, None) => Some(i64::from(stones)),
            (_, Some(_komi)) => None,
        };
        self.read(
            name,
            read,
            text!("Type the number of stones.", "「2」や「二子」のように、置石の数を入力してください。"),
        )
    }

    /// An amount that says who gives it, by its sign or as in 逆3.
    pub fn signed_komi(&self, name: &str) -> Result<Option<f64>> {
        self.read(
            name,
            |text| cells::terms::komi(text).map(|cell| cell.komi.points()),
            text!("Type a number such as 6.5 or -3.", "「6.5」や「逆3」のように入力してください。"),
        )
    }

    pub fn date(&self, name: &str) -> Result<Option<Date>> {
        let read = |text: &str| parse_day(text).ok();
        self.read(name, read, text!("Give a date such as 2026-04-01.", "2026-04-01 のように日付を入力してください。"))
    }

    /// From an amount and who gives it, because nobody at a desk should have to think of signs.
    pub fn komi(&self) -> Result<Option<f64>> {
        match self.decimal("komi")? {
            Some(komi) if komi < 0.0 => Err(Error::invalid(
                "komi",
                text!(
                    "Leave out the sign, and choose who gives the komi.",
                    "マイナスは付けずに、コミを出す側を選んでください。"
                ),
            )),
            komi => Ok(komi.map(|komi| if self.get("komi_by") == "white" { -komi } else { komi })),
        }
    }

    /// A place on the computer that runs teai. Windows' "Copy as path" puts it in quotes.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let read = |text: &str| {
            let typed = text.trim_matches('"');
            // A bare drive such as `E:` would mean wherever on it the program last was.
            let path = PathBuf::from(if typed.ends_with(':') { format!("{typed}\\") } else { typed.to_owned() });
            path.is_absolute().then_some(path)
        };
        let wanted = text!("Give the whole path, such as E:\\.", "「E:\\」のように、場所を先頭から入力してください。");
        required(name, self.read(name, read, wanted)?)
    }

    /// One of an enum's names.
    pub fn choice<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let read = |text: &str| T::deserialize(StrDeserializer::<de::value::Error>::new(text)).ok();
        self.read(name, read, text!("Choose from the list.", "一覧から選んでください。"))
    }

    /// Something that the page itself names.
    pub fn id<T: From<i64>>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.whole(name)?.map(T::from))
    }

    /// Those of the ticked boxes of one name.
    pub fn ids<T: From<i64> + Ord>(&self, name: &str) -> Result<BTreeSet<T>> {
        self.all(name).filter_map(|value| Self::of([(name, value)]).id(name).transpose()).collect()
    }

    pub fn member_id(&self, name: &str) -> Result<Option<MemberRef>> {
        Ok(self.id(name)?.map(MemberRef::Id))
    }

    /// A member as typed: a card number, a name, or a suggestion that ends in `[id]`.
    pub fn member(&self, name: &str) -> Option<MemberRef> {
        let id = pattern!(r" \[([0-9]+)\]$").captures(self.get(name)).and_then(|found| found[1].parse().ok());
        id.map(MemberId).map(MemberRef::Id).or_else(|| self.has(name).then(|| MemberRef::from_person(self.get(name))))
    }

    /// The beginning of a new game's draft. It asks whether the game is known already, until the form has answered.
    pub fn new_game(&self) -> GameDraft {
        let (again, is_reported) = (self.has("confirmed"), self.has("same"));
        GameDraft { again, is_reported, ask_if_repeated: !again && !is_reported, ..GameDraft::default() }
    }

    /// The same for a game on a board.
    pub fn board_result(&self) -> BoardResult {
        let GameDraft { ask_if_repeated, is_reported, .. } = self.new_game();
        BoardResult { ask_if_repeated, is_reported, ..BoardResult::default() }
    }

    pub fn paging(&self, limit: i64) -> Paging {
        Paging { limit: Some(limit), cursor: self.text("cursor") }
    }
}

pub fn required<T>(name: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| Error::invalid(name, text!("Fill this in.", "入力してください。")))
}

/// The value with which a box starts out ticked, or not.
pub fn ticked(is_ticked: bool) -> String {
    if is_ticked { "on" } else { "" }.to_owned()
}
