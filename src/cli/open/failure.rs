//! Why a double click did not start teai, as a page in the browser. There is no console to say it in.

use std::io;
use std::io::Write;

use askama::Template;

use crate::http::Wording;
use crate::text::Language;

#[derive(Template)]
#[template(path = "not_started.html")]
struct NotStarted<'a> {
    language: Language,
    cause: &'a str,
}

pub fn show_in_the_browser(cause: &str, language: Language) -> io::Result<()> {
    // Not in the data folder, which may be the very trouble.
    let mut file = tempfile::Builder::new().prefix("teai-").suffix(".html").tempfile()?;
    file.write_all(NotStarted { language, cause }.render().expect("a page's values all print").as_bytes())?;
    open::that_detached(file.into_temp_path().keep()?).inspect(|()| super::wait_for_the_browser())
}

impl Wording for NotStarted<'_> {
    fn lang(&self) -> Language {
        self.language
    }
}
