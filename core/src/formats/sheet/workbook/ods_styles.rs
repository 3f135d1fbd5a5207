//! The styles of an ods file, which name each other.

use std::collections::HashMap;

use quick_xml::events::BytesStart;

use super::number_format::NumberFormat;
use super::package::{Step, attribute, flag, number, owned};
use super::values::Style;
use crate::formats::draft::Crossing;

/// A style that names itself as its parent must end somewhere.
const MOST_ANCESTORS: usize = 16;
const MOST_DIGITS: usize = 40;

#[derive(Default)]
pub struct OdsStyles {
    /// By family and name.
    styles: HashMap<(String, String), Declared>,
    formats: HashMap<String, DeclaredFormat>,
    open_style: Option<((String, String), Declared)>,
    open_format: Option<(String, DeclaredFormat)>,
    /// Those of cells, once they have been asked for.
    resolved: HashMap<String, Style>,
}

#[derive(Default)]
struct Declared {
    parent: Option<String>,
    format: Option<String>,
    is_struck: Option<bool>,
    is_hidden: bool,
    /// The styles that it takes on some condition.
    conditional: Vec<String>,
}

/// A number format, on its way to Excel's notation.
#[derive(Default)]
struct DeclaredFormat {
    pieces: Vec<String>,
    /// The piece that text goes into.
    open_piece: Option<usize>,
    /// Each with the format that applies then.
    conditions: Vec<(String, String)>,
}

impl OdsStyles {
    pub fn take(&mut self, step: &Step<'_>) {
        match *step {
            Step::Open("style", tag) => {
                let declared = Declared {
                    parent: owned(tag, "parent-style-name"),
                    format: owned(tag, "data-style-name"),
                    ..Declared::default()
                };
                self.open_style = owned(tag, "family").zip(owned(tag, "name")).zip(Some(declared));
            }
            Step::Close("style") => self.styles.extend(self.open_style.take()),
            Step::Open("number-style" | "currency-style" | "text-style", tag) => {
                self.open_format = owned(tag, "name").zip(Some(DeclaredFormat::default()));
            }
            Step::Close("number-style" | "currency-style" | "text-style") => {
                self.formats.extend(self.open_format.take())
            }
            _ => match (&mut self.open_format, &mut self.open_style, step) {
                (Some((_, format)), ..) => format.take(step),
                (_, Some((_, style)), Step::Open(name, tag)) => style.take(name, tag),
                _ => {}
            },
        }
    }

    /// The style, and then those that it inherits from.
    fn lineage(&self, family: &str, name: &str) -> impl Iterator<Item = &Declared> {
        let named = move |name: &str| self.styles.get(&(family.to_owned(), name.to_owned()));
        std::iter::successors(named(name), move |style| named(style.parent.as_ref()?)).take(MOST_ANCESTORS)
    }

    pub fn hides_the_sheet(&self, name: &str) -> bool {
        self.lineage("table", name).any(|style| style.is_hidden)
    }

    pub fn strikes(&self, family: &str, name: &str) -> bool {
        self.lineage(family, name).find_map(|style| style.is_struck) == Some(true)
    }

    pub fn of_a_cell(&mut self, name: &str) -> Style {
        if let Some(style) = self.resolved.get(name) {
            return style.clone();
        }
        let format =
            self.lineage("table-cell", name).find_map(|style| style.format.as_ref()).and_then(|name| self.format(name));
        let may_strike = |style: &Declared| style.conditional.iter().any(|other| self.strikes("table-cell", other));
        let conditional = self.lineage("table-cell", name).any(may_strike).then_some(Crossing::Conditional);
        let style =
            Style { format, crossing: self.strikes("table-cell", name).then_some(Crossing::Struck).or(conditional) };
        self.resolved.insert(name.to_owned(), style.clone());
        style
    }

    fn format(&self, name: &str) -> Option<NumberFormat> {
        let format = self.formats.get(name)?;
        let section = |(condition, other): &(String, String)| {
            Some(format!("[{condition}]{};", self.formats.get(other)?.pieces.concat()))
        };
        NumberFormat::read(
            &(format.conditions.iter().take(3).filter_map(section).collect::<String>() + &format.pieces.concat()),
        )
    }
}

impl Declared {
    fn take(&mut self, name: &str, tag: &BytesStart<'_>) {
        match name {
            "text-properties" => {
                // LibreOffice writes only the type for some of a cell's letters.
                let lines = ["text-line-through-style", "text-line-through-type"]
                    .into_iter()
                    .filter_map(|name| attribute(tag, name));
                self.is_struck = lines.map(|line| line != "none").min();
            }
            "table-properties" => self.is_hidden = flag(tag, "display") == Some(false),
            "map" => self.conditional.extend(owned(tag, "apply-style-name")),
            _ => {}
        }
    }
}

impl DeclaredFormat {
    fn take(&mut self, step: &Step<'_>) {
        match *step {
            _ if self.pieces.len() > 4 * MOST_DIGITS => {}
            Step::Open("number", tag) => {
                // A piece to each place, so that text can be put between them.
                let zeros = number(tag, "min-integer-digits").unwrap_or(0).min(MOST_DIGITS);
                self.pieces
                    .extend((0..MOST_DIGITS).rev().map(|place| if place < zeros { "0" } else { "#" }.to_owned()));
            }
            Step::Open("embedded-text", tag) => {
                let places_after: usize = number(tag, "position").unwrap_or(0);
                self.open_piece = self.pieces.len().checked_sub(places_after.saturating_add(1));
            }
            Step::Open("text" | "currency-symbol", _) => {
                self.open_piece = Some(self.pieces.len());
                self.pieces.push(String::new());
            }
            Step::Open("text-content", _) => self.pieces.push("@".to_owned()),
            Step::Open("fraction" | "scientific-number", _) => self.pieces.push("/".to_owned()),
            Step::Open("map", tag) => {
                let condition =
                    attribute(tag, "condition").map(|condition| condition.replace("value()", "").replace("!=", "<>"));
                self.conditions.extend(condition.zip(owned(tag, "apply-style-name")));
            }
            Step::Text(text) if let Some(piece) = self.open_piece => {
                self.pieces[piece].extend(text.chars().take(100).flat_map(|letter| ['\\', letter]));
            }
            Step::Close(_) => self.open_piece = None,
            _ => {}
        }
    }
}
