//! Lines and facts as the game's format has them, and loading them with serde_yaml.

use crate::features::{Added, Gates, World};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Keys that a struct has no field for. A plain loader drops these in silence, so they are kept to be refused.
pub type Unknown = BTreeMap<String, IgnoredAny>;

/// In rising order, so that `>=` compares levels.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    #[default]
    None,
    Suspects,
    KnowsOf,
    KnowsDetails,
    Direct,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Relationship {
    #[default]
    Unknown,
    Known,
    Friendly,
    PersonOfInterest,
    Hostile,
}

#[derive(PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Public,
    Peer,
    Insider,
    Authority,
    Hostile,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trust {
    #[default]
    Surface,
    Real,
    Secret,
}

/// A line of a build, which may use any feature.
pub type Line = LineWith<Gates, Added>;

/// A line as a game with no feature reads it.
type PlainLine = LineWith<Prerequisites, Unknown>;

/// A thought if it has a `trigger`, and otherwise dialogue.
#[derive(Deserialize, Serialize)]
pub struct LineWith<G, A> {
    pub id: String,
    pub text: String,
    pub location: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,

    // Dialogue.
    pub role: Option<String>,
    #[serde(default)]
    pub access: Vec<Access>,
    #[serde(default)]
    pub situation: Vec<String>,
    #[serde(default)]
    pub trust: Trust,
    #[serde(default)]
    pub mood: Vec<String>,
    #[serde(default)]
    pub topic: Vec<String>,

    // Thoughts.
    pub character: Option<String>,
    pub trigger: Option<String>,
    #[serde(default)]
    pub prerequisites: G,
    #[serde(default = "default_priority")]
    pub priority: i64,

    #[serde(flatten, skip_serializing)]
    pub added: A,
}

/// Assumed: the design gives no default.
fn default_priority() -> i64 {
    5
}

#[derive(Default, Deserialize, Serialize)]
struct Prerequisites {
    relationship: Option<RelationshipGate>,
    #[serde(default)]
    facts: Vec<FactGate>,
    #[serde(default)]
    entity_attributes: Vec<AttributeGate>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct RelationshipGate {
    pub target: String,
    pub state: Relationship,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct FactGate {
    pub fact_id: String,
    pub min_confidence: Confidence,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct AttributeGate {
    pub entity: String,
    pub key: String,
    pub value: String,
}

#[derive(Deserialize, Serialize)]
pub struct Fact {
    id: String,
    description: String,
    #[serde(default)]
    characters: Vec<String>,
    #[serde(default)]
    typical_confidence: Vec<Confidence>,
    #[serde(flatten, skip_serializing)]
    unknown: Unknown,
}

/// One file. A build has bare lists of lines; a writer may also put defaults beside `lines:`.
#[derive(Default, Deserialize, Serialize)]
pub struct File {
    #[serde(default)]
    lines: Vec<PlainLine>,
    #[serde(default)]
    facts: Vec<Fact>,
    #[serde(skip_serializing)]
    role: Option<String>,
    #[serde(skip_serializing)]
    location: Option<String>,
    #[serde(skip_serializing)]
    character: Option<String>,
    #[serde(flatten, skip_serializing)]
    unknown: Unknown,
}

/// Read a file as a plain loader does, passing over unknown keys.
pub fn read_file(path: &Path) -> Result<File, String> {
    parse(path).map_err(|error| at(path, error))
}

fn parse(path: &Path) -> Result<File, Box<dyn std::error::Error>> {
    let text = fs::read_to_string(path)?;
    // Not an untagged enum of the two shapes, which would make a number of an unquoted `text: 1.10` and refuse it.
    if serde_yaml::from_str::<Vec<IgnoredAny>>(&text).is_ok() {
        return Ok(File { lines: serde_yaml::from_str(&text)?, ..File::default() });
    }
    let mut file: File = serde_yaml::from_str(&text)?;
    for line in &mut file.lines {
        line.location = line.location.take().or(file.location.clone());
        line.character = line.character.take().or(file.character.clone());
        if line.trigger.is_none() {
            line.role = line.role.take().or(file.role.clone());
        }
    }
    Ok(file)
}

/// Return a build's lines. An unknown key is an error: it may be a gate that this engine would pass over.
pub fn load_lines(build: &Path) -> Result<Vec<Line>, String> {
    for path in files_under(&build.join("fact-catalog"))? {
        let file = read_file(&path)?;
        refuse_unknown(&path, file.facts.iter().map(|fact| &fact.unknown).chain([&file.unknown]))?;
    }
    let mut lines = Vec::new();
    for path in files_under(&build.join("content"))? {
        let own: Vec<Line> = serde_yaml::from_str(&text_of(&path)?).map_err(|error| at(&path, error))?;
        refuse_unknown(&path, own.iter().map(|line| &line.added.unknown))?;
        lines.extend(own);
    }
    Ok(lines)
}

pub fn load_world(build: &Path) -> Result<World, String> {
    let path = build.join("world.json");
    serde_json::from_str(&text_of(&path)?).map_err(|error| at(&path, error))
}

fn refuse_unknown<'a>(path: &Path, keys: impl Iterator<Item = &'a Unknown>) -> Result<(), String> {
    keys.flat_map(Unknown::keys).next().map_or(Ok(()), |key| Err(at(path, format!("unknown field `{key}`"))))
}

fn text_of(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| at(path, error))
}

fn at(path: &Path, error: impl std::fmt::Display) -> String {
    format!("{}: {error}", path.display())
}

/// Return the YAML files at any depth in a folder, or none if there is no such folder.
fn files_under(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let mut found = Vec::new();
    if folder.is_dir() {
        let failed = |error| at(folder, error);
        for entry in fs::read_dir(folder).map_err(failed)? {
            let path = entry.map_err(failed)?.path();
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            if path.is_dir() {
                found.extend(files_under(&path)?);
            } else if ending == "yaml" || ending == "yml" {
                found.push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}
