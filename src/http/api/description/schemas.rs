//! The derived schemas show how the Rust types are put together. Generators want just what is sent.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::http::api::public;

const SCHEMAS: &str = "#/components/schemas/";

type Schemas = Map<String, Value>;

pub fn reshape(description: &mut Value) {
    let Value::Object(derived) = description["components"]["schemas"].take() else { return };
    let mut schemas = Schemas::new();
    for (name, schema) in &derived {
        match (name.strip_prefix("Page_"), flattened(schema, &derived).as_mut_slice()) {
            (Some(item), [page]) => {
                page["properties"]["items"]["items"] = reference(item);
                schemas.insert(format!("{item}Page"), page.take());
            }
            (_, [only]) => drop(schemas.insert(name.clone(), only.take())),
            (_, variants) => add_variants(name, variants, &mut schemas),
        }
    }
    let paths = &mut description["paths"];
    each_reference(paths, &mut |name| {
        *name = name.strip_prefix("Page_").map_or(name.clone(), |item| format!("{item}Page"))
    });

    let operations =
        paths.as_object().into_iter().flatten().flat_map(|(_, methods)| methods.as_object()).flat_map(Map::values);
    let is_public = |operation: &&Value| operation["security"].as_array().is_some_and(|ways| ways.contains(&json!({})));
    let public = reachable(
        operations.filter(is_public).map(|operation| operation["responses"]["200"].clone()).collect(),
        &schemas,
    );
    let used = reachable(paths.clone(), &schemas);
    schemas.retain(|name, _| used.contains(name));
    schemas.sort_keys();
    schemas.iter_mut().for_each(|(name, schema)| require_what_is_always_sent(schema, public.contains(name)));
    description["components"]["schemas"] = schemas.into();
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("{SCHEMAS}{name}")})
}

/// One plain object for a struct with flattened fields, or one for each variant if an enum is among them.
fn flattened(schema: &Value, derived: &Schemas) -> Vec<Value> {
    let Some(parts) = schema["allOf"].as_array() else { return vec![schema.clone()] };
    let mut objects = vec![json!({"type": "object", "required": [], "properties": {}})];
    for part in parts {
        let part = part["$ref"].as_str().and_then(|name| derived.get(name.strip_prefix(SCHEMAS)?)).unwrap_or(part);
        let choices = part["oneOf"].as_array().cloned().unwrap_or_else(|| flattened(part, derived));
        objects = objects.iter().flat_map(|object| choices.iter().map(|choice| joined(object, choice))).collect();
    }
    if let Some(words) = schema.get("description") {
        objects.iter_mut().for_each(|object| object["description"] = words.clone());
    }
    objects
}

fn joined(one: &Value, other: &Value) -> Value {
    let required: Vec<&Value> =
        [one, other].into_iter().flat_map(|part| part["required"].as_array()).flatten().collect();
    let fields = [one, other].into_iter().flat_map(|part| part["properties"].as_object().cloned()).flatten();
    json!({"type": "object", "required": required, "properties": fields.collect::<Value>()})
}

/// The variants are told apart, and named, by their `kind`.
fn add_variants(name: &str, variants: &mut [Value], schemas: &mut Schemas) {
    let (mut references, mut mapping) = (Vec::new(), Map::new());
    for variant in variants {
        let kind = variant["properties"]["kind"]["enum"][0].as_str().expect("a flattened enum has a kind").to_owned();
        let own_name = format!("{}{}{name}", kind[..1].to_uppercase(), &kind[1..]);
        references.push(reference(&own_name));
        mapping.insert(kind, format!("{SCHEMAS}{own_name}").into());
        schemas.insert(own_name, variant.take());
    }
    let discriminator = json!({"propertyName": "kind", "mapping": mapping});
    schemas.insert(name.to_owned(), json!({"oneOf": references, "discriminator": discriminator}));
}

/// An answer sends null where it has no value. Only the public goes without some fields.
fn require_what_is_always_sent(schema: &mut Value, is_public: bool) {
    let is_answer = schema["additionalProperties"] != false;
    let Some(fields) = schema["properties"].as_object().filter(|_| is_answer) else { return };
    let is_sent = |(name, field): &(&String, &Value)| {
        let kinds = field["type"].as_array().or(field["oneOf"].as_array());
        let is_nullable = kinds.into_iter().flatten().any(|kind| kind == "null" || kind["type"] == "null");
        let is_required = schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
        (is_required || is_nullable) && (!is_public || public::shows(name))
    };
    schema["required"] = fields.iter().filter(is_sent).map(|(name, _)| name.as_str()).collect();
}

fn reachable(mut from: Value, schemas: &Schemas) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    while from != json!([]) {
        let mut further = Vec::new();
        each_reference(&mut from, &mut |name| {
            further.extend(found.insert(name.clone()).then(|| schemas[name].clone()))
        });
        from = further.into();
    }
    found
}

fn each_reference(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) if let Some(name) = text.strip_prefix(SCHEMAS) => {
            let mut name = name.to_owned();
            visit(&mut name);
            *text = format!("{SCHEMAS}{name}");
        }
        Value::Array(items) => items.iter_mut().for_each(|item| each_reference(item, visit)),
        Value::Object(fields) => fields.values_mut().for_each(|field| each_reference(field, visit)),
        _ => {}
    }
}
