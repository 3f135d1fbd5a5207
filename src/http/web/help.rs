//! The help, which is the folder `docs/help` compiled in.

use askama::Template;
use pulldown_cmark::{Event, Options, Parser, Tag};
use rust_embed::Embed;

use super::request::{Ids, PageRequest, go_to, no_page, show};
use super::{Pages, Reply};
use crate::http::web::address::Address;
use crate::http::web::prelude::*;

in_the_requests_language!(Help);

/// In the order of the contents. Each is a file in both languages.
const TOPICS: [&str; 12] = [
    "start",
    "desk",
    "games",
    "members",
    "standings",
    "year",
    "tournaments",
    "files",
    "rules",
    "devices",
    "phones",
    "backups",
];

#[derive(Embed)]
#[folder = "docs/help"]
struct Files;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::Anyone, path::HELP, async || go_to(path::HELP_TOPIC.of(TOPICS[0]))).get(
        Permission::Anyone,
        path::HELP_TOPIC,
        page,
    );
}

/// The topic to which a page's Help leads.
pub fn topic_of(request: &PageRequest) -> &'static str {
    // The first whose path this page's begins with.
    let by_path = [
        (path::PHONES, "phones"),
        (path::SLIPS, "phones"),
        (path::ATTENDANCE, "year"),
        (path::ATTENDANCE_DAY, "year"),
        (path::DUES, "year"),
        (path::TAKINGS, "year"),
        (path::PRICES, "year"),
        (path::FEATURES, "year"),
        (path::PRINT_YEAR, "year"),
        (path::AWARDS, "year"),
        (path::SHARE, "year"),
        (path::GROUPS, "year"),
        (path::TOURNAMENTS, "tournaments"),
        (path::WELCOME, "start"),
        (path::QUIT, "start"),
        (path::GAMES, "games"),
        (path::MEMBERS, "members"),
        (path::STANDINGS, "standings"),
        (path::SERIES, "standings"),
        (path::WALL, "standings"),
        (path::IMPORTS, "files"),
        (path::EXPORTS, "files"),
        (path::JOIN, "devices"),
        (path::DEVICES, "devices"),
        (path::BACKUPS, "backups"),
        (path::HANDOVER, "backups"),
        (path::SETTINGS, "rules"),
    ];
    match by_path.iter().find(|(beginning, _)| request.path.starts_with(beginning.as_str())) {
        _ if request.is_a_member() => "phones",
        Some((_, topic)) => topic,
        None if request.is_under(path::PRINT_TABLE) => "standings",
        None if request.is_under(path::SIGN_IN.of("")) => "devices",
        None if request.is_signed_in() && !request.is_under(path::HELP) => "desk",
        None => "start",
    }
}

#[derive(Template)]
#[template(path = "help.html")]
struct Help {
    request: PageRequest,
    title: String,
    html: String,
    /// Each topic's path and title.
    contents: Vec<(Address, String)>,
}

async fn page(request: PageRequest, Ids(topic): Ids<String>) -> Reply {
    let markdown = TOPICS.contains(&topic.as_str()).then(|| read(&request, &topic)).ok_or_else(no_page)?;
    let contents = TOPICS.iter().map(|topic| (path::HELP_TOPIC.of(topic), title(&read(&request, topic)))).collect();
    show(&Help { title: title(&markdown), html: to_html(&markdown), contents, request })
}

fn read(request: &PageRequest, topic: &str) -> String {
    let file = Files::get(&format!("{}/{topic}.md", request.language)).expect("every topic is in both languages");
    String::from_utf8_lossy(&file.data).into_owned()
}

fn title(markdown: &str) -> String {
    markdown.lines().next().unwrap_or_default().trim_start_matches("# ").to_owned()
}

fn to_html(markdown: &str) -> String {
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|event| match event {
        // A link to the file beside this one becomes a link to the page beside this one.
        Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
            let dest_url = dest_url.trim_end_matches(".md").to_owned().into();
            Event::Start(Tag::Link { link_type, dest_url, title, id })
        }
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
