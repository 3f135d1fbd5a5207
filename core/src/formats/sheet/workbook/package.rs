//! The XML files within an xlsx or ods workbook.

use std::borrow::Cow;
use std::io::{BufReader, Cursor};
use std::str::FromStr;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::formats::{Read, damaged};

pub struct Package<'b>(ZipArchive<Cursor<&'b [u8]>>);

/// Elements go by their names without a prefix.
pub enum Step<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Text(&'a str),
    Close(&'a str),
}

impl<'b> Package<'b> {
    pub fn open(bytes: &'b [u8]) -> Read<Self> {
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(damaged)
    }

    /// A part that is not there is empty. Some programs write a part's name in capitals, or with backslashes.
    pub fn walk(&mut self, part: &str, visit: &mut dyn FnMut(Step<'_>) -> Read<()>) -> Read<()> {
        let is_it = |name: &str| name.replace('\\', "/").eq_ignore_ascii_case(part);
        let by_likeness = || self.0.file_names().position(|name| name.is_ok_and(|name| is_it(&name)));
        let Some(index) = self.0.index_for_name(part).or_else(by_likeness) else { return Ok(()) };
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(self.0.by_index(index).map_err(damaged)?));
        reader.config_mut().check_end_names = false;
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer).map_err(damaged)? {
                Event::Start(tag) => visit(Step::Open(tag.local_name().into_inner(), &tag))?,
                Event::End(tag) => visit(Step::Close(tag.local_name().into_inner()))?,
                Event::Empty(tag) => {
                    visit(Step::Open(tag.local_name().into_inner(), &tag))?;
                    visit(Step::Close(tag.local_name().into_inner()))?;
                }
                Event::Text(text) => visit(Step::Text(&text.xml10_content()))?,
                Event::CData(text) => visit(Step::Text(&text.xml10_content()))?,
                Event::GeneralRef(name) => {
                    visit(Step::Text(
                        &quick_xml::escape::unescape(&format!("&{};", name.xml10_content())).map_err(damaged)?,
                    ))?;
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }
}

/// By its name without a prefix.
pub fn attribute<'a>(tag: &'a BytesStart<'_>, name: &str) -> Option<Cow<'a, str>> {
    // The check for repeated names takes time by the square.
    let found =
        tag.attributes().with_checks(false).flatten().find(|found| found.key.local_name().into_inner() == name)?;
    found.normalized_value(XmlVersion::Implicit1_0).ok()
}

pub fn owned(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    attribute(tag, name).map(Cow::into_owned)
}

pub fn number<T: FromStr>(tag: &BytesStart<'_>, name: &str) -> Option<T> {
    attribute(tag, name)?.trim().parse().ok()
}

pub fn flag(tag: &BytesStart<'_>, name: &str) -> Option<bool> {
    attribute(tag, name).map(|value| value == "1" || value.eq_ignore_ascii_case("true"))
}
