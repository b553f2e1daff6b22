//! The keys that features add to a line, and the parts of world.json that they need.

use crate::content::{AttributeGate, Confidence, FactGate, RelationshipGate, Unknown};
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Added {
    pub npc: Option<String>,
    pub once: bool,
    pub outcome: Option<String>,
    pub speaker: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub replies_to: Vec<String>,
    pub cooldown: u64,
    pub weight: Option<u64>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// A `prerequisites` block. All of it must hold.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gates {
    #[serde(deserialize_with = "one_or_many")]
    pub relationship: Vec<RelationshipGate>,
    pub facts: Vec<FactGate>,
    pub entity_attributes: Vec<AttributeGate>,
    pub entities: Vec<EntityGate>,
    pub npc_knows: Vec<NpcFactGate>,
    pub knows_that: Vec<NpcFactGate>,
    pub played: Vec<String>,
    pub variables: Vec<VariableGate>,
    #[serde(deserialize_with = "one_or_many")]
    pub since: Vec<SinceGate>,
    pub any_of: Vec<Gates>,
    pub unless: Vec<Gates>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EntityGate {
    pub entity: String,
    #[serde(default)]
    pub min_confidence: Confidence,
    #[serde(default)]
    pub seen: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NpcFactGate {
    pub npc: String,
    pub fact_id: String,
    #[serde(default)]
    pub min_confidence: Confidence,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VariableGate {
    pub variable: String,
    pub at_least: Option<i64>,
    pub at_most: Option<i64>,
    #[serde(default, deserialize_with = "one_or_many")]
    pub is: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SinceGate {
    pub played: String,
    #[serde(default)]
    pub at_least: u64,
    pub under: Option<u64>,
}

#[derive(PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Number(i64),
    State(String),
}

/// Each map is by id, and so in the order of the ids.
#[derive(Deserialize)]
pub struct World {
    pub npcs: BTreeMap<String, Npc>,
    pub events: BTreeMap<String, Event>,
    #[serde(default)]
    pub variables: BTreeMap<String, Variable>,
}

#[derive(Deserialize)]
pub struct Npc {
    #[serde(default)]
    pub prerequisites: Gates,
}

#[derive(Deserialize)]
pub struct Event {
    pub characters: Vec<String>,
    pub prerequisites: Gates,
    pub location: Option<String>,
    #[serde(default)]
    pub automatic: bool,
}

#[derive(Deserialize)]
pub struct Variable {
    pub start: Value,
}

fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(source: D) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Form<T> {
        Many(Vec<T>),
        One(T),
    }
    Ok(match Form::deserialize(source)? {
        Form::Many(all) => all,
        Form::One(one) => vec![one],
    })
}
