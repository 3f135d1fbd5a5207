//! The forms of a page, as a browser would send them.

use std::sync::LazyLock;

use regex::Regex;

use super::client::{Client, Reply};

pub const RESTORE: &str = "/settings/backup/restore";
pub const RESTORED: &str = "/settings/backup/restored";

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
        self.get(&format!("~{page}")).form(action)
    }

    /// This browser, once it has used the sign-in link at a path.
    #[track_caller]
    pub fn signed_in_by(&self, link: &str) -> Self {
        self.with_header("cookie", self.submit(link, &[]).cookie())
    }

    /// Sends a page's form with a file in it.
    pub fn submit_file(&self, path: &str, fields: &[(String, String)], file: &[u8]) -> Reply {
        self.try_submit_file(path, fields, file).unwrap()
    }

    pub fn try_submit_file(&self, path: &str, fields: &[(String, String)], file: &[u8]) -> reqwest::Result<Reply> {
        let part = |name: &str| format!("--a-boundary\r\nContent-Disposition: form-data; name=\"{name}\"");
        let mut body: String =
            fields.iter().map(|(name, value)| format!("{}\r\n\r\n{value}\r\n", part(name))).collect();
        body += &format!("{}; filename=\"given\"\r\n\r\n", part("file"));
        let body = [body.as_bytes(), file, b"\r\n--a-boundary--\r\n"].concat();
        self.with_header("content-type", "multipart/form-data; boundary=a-boundary").try_send(
            "POST",
            &format!("~{path}"),
            body,
        )
    }

    /// Looks at a backup, as one of the fields `backup`, `copy` or `folder` names it. Gives the form that restores it.
    #[track_caller]
    pub fn preview_restore(&self, field: &str, value: &str) -> Form {
        self.submit(RESTORE, &[(field, value)]).form(RESTORE)
    }

    #[track_caller]
    pub fn restore(&self, field: &str, value: &str) {
        assert!(self.preview_restore(field, value).send(self, &[("apply", "1")]).leads_to().starts_with(RESTORED));
    }

    /// Looks at an uploaded backup. Gives the fields with which it is sent again to be restored.
    #[track_caller]
    pub fn preview_upload(&self, backup: &[u8]) -> Vec<(String, String)> {
        let mut fields = self.submit_file(RESTORE, &[], backup).form(RESTORE).sent;
        fields.push(("apply".into(), "1".into()));
        fields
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
    /// The last that posts there.
    #[track_caller]
    pub fn form(&self, action: &str) -> Form {
        let form = Form::all_in(&self.text()).into_iter().rfind(|form| form.action == action);
        form.unwrap_or_else(|| panic!("there is no form for {action} in\n{}", self.words()))
    }

    /// The name and value of the first cookie that it sets.
    #[track_caller]
    pub fn cookie(&self) -> &str {
        assert_eq!(self.status, 303, "{}", self.words());
        self.header("set-cookie").split(';').next().unwrap()
    }

    /// What the element with this id says.
    pub fn text_of(&self, id: &str) -> Option<String> {
        Some(self.text().split_once(&format!(" id=\"{id}\">"))?.1.split('<').next()?.to_owned())
    }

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
    pub fn unticking(&self, name: &str, value: &str) -> Self {
        let mut form = self.clone();
        form.sent.retain(|sent| (&*sent.0, &*sent.1) != (name, value));
        form
    }

    /// With these boxes changed, or these buttons pressed. A name that comes twice is two ticks.
    pub fn send(&self, device: &Client, changes: &[(&str, &str)]) -> Reply {
        let mut fields: Vec<_> = self.sent.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        fields.retain(|(name, _)| changes.iter().all(|change| change.0 != *name));
        fields.extend(changes);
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
