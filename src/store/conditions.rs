//! Building a `WHERE` clause.

use super::column::{Column, Value};

/// A `WHERE` clause built from the conditions that apply, so that each database can pick the right index.
#[derive(Default)]
pub(super) struct Conditions {
    clauses: Vec<String>,
    arguments: Vec<Value>,
}

impl Conditions {
    /// Gives the placeholder for a value.
    pub fn bind(&mut self, value: &impl Column) -> String {
        self.arguments.push(value.to_value());
        format!("${}", self.arguments.len())
    }

    pub fn add(&mut self, clause: impl Into<String>) {
        self.clauses.push(clause.into());
    }

    /// Adds the clause if there is a value, which each `?` then stands for.
    pub fn when(&mut self, clause: &str, value: &Option<impl Column>) {
        if let Some(value) = value {
            let placeholder = self.bind(value);
            self.add(clause.replace('?', &placeholder));
        }
    }

    /// Moves the conditions so far into a subquery, which stands for the `{}` of `outer`.
    pub fn nest(&mut self, outer: &str) {
        self.clauses = vec![outer.replace("{}", &self.clauses.join(" AND "))];
    }

    /// The clause with an ending such as `ORDER BY`, and its arguments.
    pub fn finish(self, ending: &str) -> (String, Vec<Value>) {
        let conditions = if self.clauses.is_empty() { "TRUE".to_owned() } else { self.clauses.join(" AND ") };
        (format!("WHERE {conditions} {ending}"), self.arguments)
    }
}
