//! The forms of a page, as a browser would send them.

use std::sync::LazyLock;

use regex::Regex;

use super::client::{Client, Reply};

#[derive(Debug, Clone)]
pub struct Form {
    pub action: String,
    /// What is sent if nothing is touched.
    pub sent: Vec<(String, String)>,
    /// Of every control, with boxes that are not ticked and buttons.
    pub names: Vec<String>,
}

static FORM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?s)<form([^>]* method="post"[^>]*)>(.*?)</form>"#).unwrap());
static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[^>]*>").unwrap());
static CONTROL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)<(input|button)([^>]*)>|<(select|textarea)([^>]*)>(.*?)</(?:select|textarea)>").unwrap()
});

fn attribute(tag: &str, name: &str) -> Option<String> {
    let value = tag.split_once(&format!(" {name}=\""))?.1.split('"').next()?;
    Some(value.replace("&#34;", "\""))
}

impl Client {
    /// The last form of a page that posts there.
    #[track_caller]
    pub fn form(&self, page: &str, action: &str) -> Form {
        let forms = Form::all_in(&self.get(&format!("~{page}")).text());
        forms
            .into_iter()
            .rfind(|form| form.action == action)
            .unwrap_or_else(|| panic!("{page} has no form for {action}"))
    }

    /// What a person reads on a page.
    #[track_caller]
    pub fn words(&self, page: &str) -> String {
        let reply = self.get(&format!("~{page}"));
        assert_eq!(reply.status, 200, "{page}: {}", reply.words());
        reply.words()
    }
}

impl Reply {
    /// Without the markup, and with single spaces.
    pub fn words(&self) -> String {
        TAG.replace_all(&self.text(), " ").split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

#[track_caller]
pub fn assert_says(words: &str, expected: &str) {
    assert!(words.contains(expected), "expected {expected:?} within\n{words}");
}

impl Form {
    /// With these boxes changed, or these buttons pressed.
    pub fn send(&self, device: &Client, changes: &[(&str, &str)]) -> Reply {
        let mut fields: Vec<_> = self.sent.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        for &(name, value) in changes {
            match fields.iter_mut().find(|field| field.0 == name) {
                Some(field) => field.1 = value,
                None => fields.push((name, value)),
            }
        }
        device.submit(&self.action, &fields)
    }

    /// Those that post. A button with an action of its own makes one more.
    pub fn all_in(page: &str) -> Vec<Self> {
        let mut forms = Vec::new();
        for found in FORM.captures_iter(page) {
            let mut actions = Vec::from_iter(attribute(&found[1], "action"));
            let (mut sent, mut names) = (Vec::new(), Vec::new());
            for control in CONTROL.captures_iter(&found[2]) {
                let parts: Vec<&str> = control.iter().skip(1).flatten().map(|part| part.as_str()).collect();
                let (kind, tag, content) = (parts[0], parts[1], parts.get(2).copied().unwrap_or_default());
                actions.extend(attribute(tag, "formaction").filter(|_| !tag.contains("formmethod")));
                let Some(name) = attribute(tag, "name") else { continue };
                sent.extend(starting_value(kind, tag, content).map(|value| (name.clone(), value)));
                names.push(name);
            }
            actions.dedup();
            names.dedup();
            forms.extend(actions.into_iter().map(|action| Self { action, sent: sent.clone(), names: names.clone() }));
        }
        forms
    }
}

fn starting_value(kind: &str, tag: &str, content: &str) -> Option<String> {
    let is_tick = matches!(attribute(tag, "type").as_deref(), Some("checkbox" | "radio"));
    match kind {
        "input" if is_tick => tag.contains(" checked").then(|| attribute(tag, "value").unwrap_or("on".to_owned())),
        "input" => Some(attribute(tag, "value").unwrap_or_default()),
        "select" => {
            let options: Vec<&str> = content.split("<option").skip(1).collect();
            let option = options.iter().find(|option| option.contains(" selected")).unwrap_or(&options[0]);
            attribute(option, "value").or_else(|| Some(option.split(['>', '<']).nth(1)?.to_owned()))
        }
        "textarea" => Some(content.to_owned()),
        _ => None,
    }
}
