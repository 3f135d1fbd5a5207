//! What programs are written against, a fact to a line: routes, fields, flags, variables and migrations.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;
use sha2::{Digest, Sha256};

use crate::support::*;

/// Ends the fact that a caller must send something. These may only go, as all other facts may only come.
const MUST_BE_SENT: &str = " must be sent";

type Facts = BTreeSet<String>;

pub fn of_this_build() -> String {
    let mut facts = Facts::new();
    routes_and_fields(&TestClub::new().get("~/api/openapi.json").ok(), &mut facts);
    commands(&TestDatabase::sqlite(), &[], &mut facts);
    migrations(&mut facts);
    facts.into_iter().map(|fact| fact + "\n").collect()
}

pub fn breaks(then: &str, now: &str) -> Vec<String> {
    let [then, now] = [then, now].map(|facts| facts.lines().collect::<BTreeSet<_>>());
    let lost = then.difference(&now).filter(|fact| !fact.ends_with(MUST_BE_SENT));
    let was_offered = |fact: &str| then.contains(fact.split_once(':').unwrap().0);
    let demanded = now.difference(&then).filter(|fact| fact.ends_with(MUST_BE_SENT) && was_offered(fact));
    lost.chain(demanded).map(|&fact| fact.to_owned()).collect()
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// The items of a list, or a lone value.
fn each(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter(|item| !item.is_null())
}

fn routes_and_fields(description: &Value, facts: &mut Facts) {
    for (path, methods) in entries(&description["paths"]) {
        for (method, operation) in entries(methods) {
            let route = format!("{} {path}", method.to_uppercase());
            facts.extend([route.clone(), format!("{route}: called {}", operation["operationId"])]);
            facts.extend(callers(operation).map(|caller| format!("{route}: open to {caller}")));
            facts
                .extend((operation["requestBody"]["required"] == true).then(|| format!("{route}: body{MUST_BE_SENT}")));
            for parameter in each(&operation["parameters"]) {
                let place =
                    format!("{route}: {} {}", parameter["in"].as_str().unwrap(), parameter["name"].as_str().unwrap());
                facts.extend((parameter["required"] == true).then(|| format!("{place}{MUST_BE_SENT}")));
                fields(&place, &parameter["schema"], facts);
            }
            let answers = entries(&operation["responses"]).map(|(status, answer)| (status.as_str(), answer));
            let answers: Vec<_> = answers.filter(|(status, _)| status.starts_with('2')).collect();
            facts.extend(answers.iter().map(|(status, _)| format!("{route}: answers {status}")));
            for (part, message) in answers.into_iter().chain([("body", &operation["requestBody"])]) {
                for (media_type, content) in entries(&message["content"]) {
                    fields(&format!("{route}: {part} {media_type}"), &content["schema"], facts);
                }
            }
        }
    }
    for (name, schema) in entries(&description["components"]["schemas"]) {
        facts.insert(name.clone());
        fields(&format!("{name}: $"), schema, facts);
    }
}

/// The roles that end a route's description.
fn callers(operation: &Value) -> impl Iterator<Item = &'static str> {
    let who = operation["description"].as_str().unwrap().lines().last().unwrap();
    let is_named = move |caller: &&str| who == "Needs no token." || who.contains(&format!(" {caller}"));
    ["admin", "desk", "read", "import", "anyone"].into_iter().filter(is_named)
}

fn may_be_null(schema: &Value) -> bool {
    each(&schema["type"]).any(|kind| kind == "null") || each(&schema["oneOf"]).any(may_be_null)
}

fn fields(place: &str, schema: &Value, facts: &mut Facts) {
    let kinds =
        each(&schema["type"]).chain(each(&schema["$ref"])).map(|kind| kind.as_str().unwrap().rsplit('/').next());
    facts.extend(kinds.flatten().map(|kind| format!("{place} may be {kind}")));
    facts.extend(each(&schema["enum"]).map(|value| format!("{place} may be {value}")));
    // Only what a caller sends is closed to other fields.
    let is_sent = schema["additionalProperties"] == false;
    for name in each(&schema["required"]).map(|name| name.as_str().unwrap()) {
        facts.insert(format!("{place}.{name}{}", if is_sent { MUST_BE_SENT } else { " is always there" }));
        if !is_sent && !may_be_null(&schema["properties"][name]) {
            facts.insert(format!("{place}.{name} is never null"));
        }
    }
    entries(&schema["properties"]).for_each(|(name, field)| fields(&format!("{place}.{name}"), field, facts));
    each(&schema["items"]).for_each(|item| fields(&format!("{place}[]"), item, facts));
    each(&schema["allOf"]).chain(each(&schema["oneOf"])).for_each(|part| fields(place, part, facts));
}

fn commands(database: &TestDatabase, command: &[&str], facts: &mut Facts) {
    let help = Program::on(database).ok(&[command, &["-h"]].concat());
    // The settings are the same for every command.
    let help = if command.is_empty() { &help } else { help.split("Settings:").next().unwrap() };
    let name = [&["teai"], command].concat().join(" ");
    let options = Regex::new(r"(?m)^ +(?:(-[a-gi-zA-Z]), )?(--[a-z-]+)|env:\s+(\w+)").unwrap();
    for found in options.captures_iter(help) {
        facts.extend(found.iter().skip(1).flatten().map(|option| format!("{name}: {}", option.as_str())));
    }
    for (position, found) in (1..).zip(Regex::new(r"(?m)^  ([<\[])[A-Z]").unwrap().captures_iter(help)) {
        facts.insert(format!("{name}: argument {position}"));
        facts.extend((&found[1] == "<").then(|| format!("{name}: argument {position}{MUST_BE_SENT}")));
    }
    facts.insert(name);
    for found in Regex::new(r"(?m)^  ([a-z]+) ").unwrap().captures_iter(help).filter(|found| &found[1] != "help") {
        commands(database, &[command, &[&found[1]]].concat(), facts);
    }
}

fn migrations(facts: &mut Facts) {
    for folder in ["migrations/sqlite", "migrations/postgres"] {
        for file in Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap().map(Result::unwrap) {
            let hash = hex::encode(Sha256::digest(std::fs::read(file.path()).unwrap()));
            facts.insert(format!("{folder}/{}: {hash}", file.file_name().display()));
        }
    }
}

#[test]
fn a_loss_or_a_new_demand_is_a_break_and_a_gain_is_not() {
    let then = "Game\nGame: $.id may be integer\nNewGame\nNewGame: $.a must be sent\n";
    assert_eq!(
        breaks(then, "Game\nGame: $.id may be integer\nGame: $.x may be null\nNewGame\nOther: $.b must be sent"),
        [""; 0]
    );
    assert_eq!(
        breaks(then, "Game\nGame: $.id may be string\nNewGame\nNewGame: $.b must be sent"),
        ["Game: $.id may be integer", "NewGame: $.b must be sent"]
    );
}
