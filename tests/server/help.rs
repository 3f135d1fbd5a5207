//! The help, and what no page may ask of a club.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

use crate::support::*;

#[test]
fn every_page_leads_to_help_that_is_there_in_both_languages_for_anyone() {
    let club = TestClub::with_members();
    let (admin, link) = (club.device("admin"), Regex::new(r#"class="help" href="/help/([a-z]+)""#).unwrap());
    let mut topics = BTreeSet::new();
    for route in club.routes().iter().filter(|route| route.method == "GET" && !route.path.starts_with("/api/")) {
        let page = admin.get(&format!("~{}", with_ids(&route.path, "1"))).text();
        if page.starts_with("<!doctype") && !route.path.ends_with(".html") {
            topics.insert(format!("{}.md", &link.captures(&page).expect(&route.path)[1]));
        }
    }
    let markdown_link = Regex::new(r"\]\(([^)]*)\)").unwrap();
    for language in ["en", "ja"] {
        let folder = Path::new("docs/help").join(language);
        assert_eq!(names_in(&folder), Vec::from_iter(topics.clone()));
        for file in &topics {
            let markdown = std::fs::read_to_string(folder.join(file)).unwrap();
            let page = club.anonymous().get(&format!("~/help/{}?lang={language}", file.replace(".md", ""))).text();
            assert_says(&page, &format!("<h1>{}</h1>", &markdown.lines().next().unwrap()[2..]));
            for target in markdown_link.captures_iter(&markdown) {
                assert!(topics.contains(&target[1]), "{file} leads to {}", &target[1]);
                assert_says(&page, &format!("href=\"{}\"", target[1].replace(".md", "")));
            }
        }
    }
}

#[test]
fn no_page_names_a_command_or_a_file_to_edit() {
    let command = Regex::new(
        r"teai (serve|open|token|restore|backup|verify|import)\b|teai --|--data-dir|--listen|\.toml|TEAI_[A-Z]",
    )
    .unwrap();
    let mut read = 0;
    for folder in ["src/http/web/templates", "docs/help"] {
        for file in walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            assert_eq!(command.find(&text), None, "{:?}", file.path());
            read += 1;
        }
    }
    assert!(read > 50);
}
