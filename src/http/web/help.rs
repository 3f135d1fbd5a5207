//! The help, which is the folder `docs/help` compiled in.

use askama::Template;
use pulldown_cmark::{Event, Options, Parser, Tag};
use rust_embed::Embed;

use super::visit::{Ids, Visit, go_to, no_page, show};
use super::{Pages, Reply};
use crate::access::Permission;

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

/// The first beginning that fits a page's path gives its topic.
const TOPIC_BY_PATH: [(&str, &str); 25] = [
    ("/members/phones", "phones"),
    ("/games/slips", "phones"),
    ("/members/attendance", "year"),
    ("/members/day", "year"),
    ("/members/dues", "year"),
    ("/standings/awards", "year"),
    ("/standings/share", "year"),
    ("/settings/groups", "year"),
    ("/tournaments", "tournaments"),
    ("/welcome", "start"),
    ("/quit", "start"),
    ("/games", "games"),
    ("/members", "members"),
    ("/standings", "standings"),
    ("/series", "standings"),
    ("/print", "standings"),
    ("/wall", "standings"),
    ("/imports", "files"),
    ("/exports", "files"),
    ("/sign-in", "devices"),
    ("/join", "devices"),
    ("/settings/devices", "devices"),
    ("/settings/backup", "backups"),
    ("/settings/handover", "backups"),
    ("/settings", "rules"),
];

#[derive(Embed)]
#[folder = "docs/help"]
struct Files;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::Anyone, "/help", async || go_to("/help/start")).get(
        Permission::Anyone,
        "/help/{topic}",
        page,
    );
}

impl Visit {
    pub fn help_topic(&self) -> &'static str {
        let known = TOPIC_BY_PATH.iter().find(|(beginning, _)| self.path.starts_with(beginning));
        match known {
            _ if self.is_a_member() => "phones",
            Some((_, topic)) => topic,
            None if self.is_signed_in() && !self.is_under("/help") => "desk",
            None => "start",
        }
    }
}

#[derive(Template)]
#[template(path = "help.html")]
struct Help {
    visit: Visit,
    title: String,
    html: String,
    /// Each topic's path and title.
    contents: Vec<(String, String)>,
}

async fn page(visit: Visit, Ids(topic): Ids<String>) -> Reply {
    let markdown = TOPICS.contains(&topic.as_str()).then(|| read(&visit, &topic)).ok_or_else(no_page)?;
    let contents = TOPICS.iter().map(|topic| (format!("/help/{topic}"), title(&read(&visit, topic)))).collect();
    show(&Help { title: title(&markdown), html: to_html(&markdown), contents, visit })
}

fn read(visit: &Visit, topic: &str) -> String {
    let file = Files::get(&format!("{}/{topic}.md", visit.language)).expect("every topic is in both languages");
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
