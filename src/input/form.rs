//! The boxes of a page's form, or the parameters of its address: to a struct and back.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::boxes::typed;
use super::{Input, Misfit};
use crate::formats::cells;
use crate::text::{Text, text};

/// Names and values, in the order in which they came.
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

    /// Each field of the struct takes the box of its name. A box that was not sent is blank, and one that the struct has
    /// no field for is passed over.
    ///
    /// | a field that is | takes |
    /// |---|---|
    /// | a `bool` | whether the box is ticked, or has anything in it but `false` |
    /// | a `String` | the text, even if it is blank |
    /// | a number, an enum, or a type such as [`Day`](super::Day) | the text as people type it, which must not be blank |
    /// | an `Option` | `None` if it is blank |
    /// | a struct | the boxes `name.field` |
    /// | a `Vec` | each box of that name, or the boxes `name[0]`, `name[1]` and so on |
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Misfit> {
        Input::Form(self.clone()).read()
    }

    /// The boxes that [`Self::read`] would read as this value. Blank ones are left out.
    pub fn showing(value: &impl Serialize) -> Self {
        let mut fields = Self::default();
        fields.show("", Input::of(value));
        fields
    }

    fn show(&mut self, name: &str, value: Input) {
        let text = match value {
            Input::Object(fields) => {
                let dot = if name.is_empty() { "" } else { "." };
                return fields.into_iter().for_each(|(field, value)| self.show(&format!("{name}{dot}{field}"), value));
            }
            Input::List(items) => {
                return (0..).zip(items).for_each(|(index, item)| self.show(&format!("{name}[{index}]"), item));
            }
            Input::Flag(true) => "1".to_owned(),
            Input::Whole(number) => number.to_string(),
            Input::Decimal(number) => number.to_string(),
            Input::Text(text) | Input::Parameter(text) if !text.is_empty() => text,
            _ => return,
        };
        self.pairs.push((name.to_owned(), text));
    }

    /// These boxes, and then the others.
    pub fn and(mut self, others: Self) -> Self {
        self.pairs.extend(others.pairs);
        self
    }

    /// Without the boxes of these fields.
    pub fn without(mut self, fields: &[&str]) -> Self {
        self.pairs.retain(|(name, _)| fields.iter().all(|field| rest_of(name, field).is_none()));
        self
    }

    pub fn without_blanks(mut self) -> Self {
        self.pairs.retain(|(_, value)| !value.is_empty());
        self
    }

    /// The boxes of one field, each under the rest of its name.
    pub fn under(&self, field: &str) -> Self {
        let pairs =
            self.pairs.iter().filter_map(|(name, value)| Some((rest_of(name, field)?.to_owned(), value.clone())));
        Self { pairs: pairs.collect() }
    }

    /// For a template, which shows a box as it was sent. Empty where it is left out.
    pub fn get(&self, name: &str) -> &str {
        self.pairs.iter().rfind(|(known, _)| known == name).map_or("", |(_, value)| value)
    }

    pub fn has(&self, name: &str) -> bool {
        !self.get(name).is_empty()
    }

    pub fn is(&self, name: &str, value: &str) -> bool {
        self.get(name) == value
    }

    pub fn is_blank(&self) -> bool {
        self.pairs.iter().all(|(_, value)| value.is_empty())
    }

    /// Of the box that has no more to its name.
    pub(super) fn text(&self) -> &str {
        self.get("")
    }

    pub(super) fn whole(&self) -> Result<i64, Text> {
        typed(self.text(), cells::whole_number, text!("Type a whole number.", "整数で入力してください。"))
            .map(i64::from)
    }

    pub(super) fn decimal(&self) -> Result<f64, Text> {
        let read = |text: &str| {
            let text = cells::compact(text);
            let negative = text.strip_prefix(['ー', '▲', '△']).map(|number| format!("-{number}"));
            cells::result::points(&negative.unwrap_or(text))
        };
        typed(self.text(), read, text!("Type a number such as 6.5.", "6.5 のように数字で入力してください。"))
    }

    pub(super) fn choice(&self, choices: &[&str]) -> Result<&str, Text> {
        let read = |text| choices.contains(&text).then_some(text);
        typed(self.text(), read, text!("Choose from the list.", "一覧から選んでください。"))
    }

    pub(super) fn items(&self) -> Vec<Self> {
        let (mut repeated, mut numbered) = (Vec::new(), BTreeMap::<u32, Self>::new());
        for (name, value) in &self.pairs {
            if name.is_empty() {
                repeated.push(Self { pairs: vec![(String::new(), value.clone())] });
            } else if let Some((index, rest)) = name.trim_start_matches('[').split_once(']')
                && let Ok(index) = index.parse()
            {
                numbered.entry(index).or_default().pairs.push((rest.trim_start_matches('.').to_owned(), value.clone()));
            }
        }
        repeated.into_iter().chain(numbered.into_values()).collect()
    }
}

/// `rows[2].komi` is a box of `rows`, and the rest of its name is `[2].komi`.
fn rest_of<'a>(name: &'a str, field: &str) -> Option<&'a str> {
    let rest = name.strip_prefix(field)?;
    if rest.is_empty() || rest.starts_with('[') { Some(rest) } else { rest.strip_prefix('.') }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;
    use crate::error::Fault;
    use crate::handicap::Color;

    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Sample {
        name: String,
        guest: bool,
        points: Option<i64>,
        color: Option<Color>,
        ticked: Vec<i64>,
        rows: Vec<Option<Row>>,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Row {
        from: u32,
        komi: f64,
    }

    fn fault_of(encoded: &str) -> (String, String) {
        let fault = Fault::from(Fields::parse(encoded.as_bytes()).read::<Sample>().unwrap_err());
        (fault.field, fault.message.en.into_owned())
    }

    #[test]
    fn boxes_are_read_as_people_type_them() {
        let encoded = "name=+山田+&guest=on&points=１５０&color=&ticked=3&ticked=1&named=x&rows[1].from=&rows[1].komi=\
                       &rows[0].from=0&rows[0].komi=６．５";
        let rows = vec![Some(Row { from: 0, komi: 6.5 }), None];
        let wanted =
            Sample { name: "山田".into(), guest: true, points: Some(150), color: None, ticked: vec![3, 1], rows };
        assert_eq!(Fields::parse(encoded.as_bytes()).read::<Sample>().unwrap(), wanted);
        assert_eq!(Fields::default().read::<Sample>().unwrap(), Sample::default());
    }

    #[test]
    fn what_is_shown_is_read_back() {
        let rows = vec![Some(Row { from: 3, komi: -0.5 }), Some(Row { from: 9, komi: 7.0 })];
        let sample = Sample {
            name: "a&b".into(),
            guest: true,
            points: Some(-4),
            color: Some(Color::White),
            ticked: vec![2],
            rows,
        };
        assert_eq!(Fields::showing(&sample).read::<Sample>().unwrap(), sample);
    }

    #[test]
    fn a_fault_names_its_box() {
        assert_eq!(fault_of("points=many"), ("points".into(), "\"many\" cannot be read. Type a whole number.".into()));
        assert_eq!(fault_of("color=red").0, "color");
        assert_eq!(fault_of("rows[0].from=1"), ("rows[0].komi".into(), "Fill this in.".into()));
        assert_eq!(fault_of("rows[0].from=&rows[1].from=-1"), ("rows[1].from".into(), "Leave out the sign.".into()));
    }
}
