//! The derived schemas show how the Rust types are put together. Generators want just what is sent.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

const SCHEMAS: &str = "#/components/schemas/";

/// Marks a field that comes from a view's private part, until it is known whether the public can get that view.
const PRIVATE: &str = "x-private";

/// The requests that are read with `Input::read_beside`, each with the schema whose fields it also takes, and whether
/// they may be null.
const READ_BESIDE: [(&str, &str, bool); 2] =
    [("ClubPatch", "Features", false), ("TournamentDraft", "TournamentSettings", true)];

type Schemas = Map<String, Value>;

pub fn reshape(description: &mut Value) {
    let Value::Object(derived) = description["components"]["schemas"].clone() else { return };
    inline_plain_values(description, &derived);
    let Value::Object(mut derived) = description["components"]["schemas"].take() else { return };
    for (request, beside, takes_null) in READ_BESIDE {
        add_fields_beside(&mut derived, request, beside, takes_null);
    }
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
    for (name, schema) in &mut schemas {
        require_what_is_always_sent(schema, public.contains(name));
    }
    description["components"]["schemas"] = schemas.into();
}

/// The request may leave any of them out. An answer always has them all.
fn add_fields_beside(derived: &mut Schemas, request: &str, beside: &str, takes_null: bool) {
    let Value::Object(fields) = derived[beside]["properties"].clone() else { return };
    derived[beside]["required"] = fields.keys().cloned().collect();
    for (name, mut field) in fields {
        // A generated client would send it, and so reset what a change should leave alone.
        if let Some(default) = field.as_object_mut().and_then(|field| field.shift_remove("default"))
            && !(default.is_null() || default.is_array())
        {
            let meaning = field["description"].as_str().unwrap_or_default();
            field["description"] = format!("{meaning} By default `{default}`.").trim_start().into();
        }
        if takes_null {
            field = or_null(field);
        }
        derived[request]["properties"][name] = field;
    }
}

fn or_null(mut schema: Value) -> Value {
    if schema["type"].is_string() {
        schema["type"] = json!([schema["type"], "null"]);
    } else if schema["type"].is_null() && unless_null(&schema).is_none() {
        schema = json!({"oneOf": [{"type": "null"}, schema]});
    }
    schema
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("{SCHEMAS}{name}")})
}

fn referred_to<'a>(schema: &Value, derived: &'a Schemas) -> Option<&'a Value> {
    derived.get(schema["$ref"].as_str()?.strip_prefix(SCHEMAS)?)
}

/// The other choice of a schema that is null or one other thing.
fn unless_null(schema: &Value) -> Option<&Value> {
    match schema["oneOf"].as_array()?.as_slice() {
        [null, other] | [other, null] if null["type"] == "null" => Some(other),
        _ => None,
    }
}

/// An id or a time has a type of its own in Rust, and to a client is just a number or a string.
fn inline_plain_values(value: &mut Value, derived: &Schemas) {
    if let Some(plain) = as_plain_value(value, derived) {
        *value = plain;
    }
    let parts: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    for part in parts {
        inline_plain_values(part, derived);
    }
}

fn as_plain_value(schema: &Value, derived: &Schemas) -> Option<Value> {
    let reference = unless_null(schema).unwrap_or(schema);
    let named = referred_to(reference, derived)?;
    let kind = named["type"].as_str().filter(|kind| ["integer", "string"].contains(kind) && named["enum"].is_null())?;
    let mut plain = json!({"type": if unless_null(schema).is_some() { json!([kind, "null"]) } else { json!(kind) }});
    for (key, source) in [("format", named), ("description", reference), ("description", schema)] {
        if let Some(words) = source.get(key) {
            plain[key] = words.clone();
        }
    }
    Some(plain)
}

/// One plain object for a struct with flattened fields, or one for each variant if an enum is among them.
fn flattened(schema: &Value, derived: &Schemas) -> Vec<Value> {
    let Some(parts) = schema["allOf"].as_array() else { return vec![schema.clone()] };
    let mut objects = vec![json!({"type": "object", "required": [], "properties": {}})];
    for part in parts {
        let choices = match unless_null(part).and_then(|private| referred_to(private, derived)) {
            Some(private) => flattened(private, derived).into_iter().map(marked_private).collect(),
            None => {
                let part = referred_to(part, derived).unwrap_or(part);
                part["oneOf"].as_array().cloned().unwrap_or_else(|| flattened(part, derived))
            }
        };
        objects = objects.iter().flat_map(|object| choices.iter().map(|choice| joined(object, choice))).collect();
    }
    if let Some(words) = schema.get("description") {
        for object in &mut objects {
            object["description"] = words.clone();
        }
    }
    objects
}

fn marked_private(mut part: Value) -> Value {
    for field in part["properties"].as_object_mut().into_iter().flat_map(Map::values_mut) {
        field[PRIVATE] = true.into();
    }
    part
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
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    let Some(fields) = schema.get_mut("properties").and_then(Value::as_object_mut).filter(|_| is_answer) else {
        return;
    };
    let mut always_sent = Vec::new();
    for (name, field) in fields {
        let is_private = field.as_object_mut().and_then(|field| field.shift_remove(PRIVATE)).is_some();
        let kinds = field["type"].as_array().or(field["oneOf"].as_array());
        let is_nullable = kinds.into_iter().flatten().any(|kind| kind == "null" || kind["type"] == "null");
        if (required.contains(&json!(name)) || is_nullable) && !(is_public && is_private) {
            always_sent.push(name.clone());
        }
    }
    schema["required"] = always_sent.into();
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
        Value::Array(items) => {
            for item in items {
                each_reference(item, visit);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                each_reference(field, visit);
            }
        }
        _ => {}
    }
}
