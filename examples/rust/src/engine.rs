//! Which lines can play in a given state, and with what weights.
//! A rule marked "Assumed" is one that the game's design leaves open; it follows docs/engine.md.

use crate::content::{Access, Confidence, Line, Prerequisites, Relationship, Trust};
use serde::Deserialize;
use std::collections::BTreeMap;

const BASE_WEIGHT: u32 = 1; // Assumed.
const MOOD_WEIGHT: u32 = 3;
const TOPIC_WEIGHT: u32 = 2;
const REPEATED_VISIT: u32 = 3;

/// By line id.
pub type Weights = BTreeMap<String, u32>;

/// What the player's character knows.
#[derive(Deserialize)]
pub struct Knowledge {
    facts: BTreeMap<String, Confidence>,
    entities: BTreeMap<String, Entity>,
}

/// What they know of one NPC. The default is a stranger.
#[derive(Clone, Default, Deserialize)]
struct Entity {
    relationship: Relationship,
    confidence: Confidence,
    attributes: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    Morning,
    Afternoon,
    Evening,
    Night,
}

/// The player talks to an NPC.
#[derive(Deserialize)]
pub struct Talk {
    npc: String,
    role: String,
    location: Option<String>,
    phase: Phase,
    count: u32, // earlier talks with this NPC
    mood: Option<String>,
    topics: Vec<String>,
    situations: Vec<String>, // those that the world adds
}

/// Something prompts a thought.
#[derive(Deserialize)]
pub struct Prompt {
    character: String,
    trigger: String,
    location: Option<String>,
}

impl Knowledge {
    fn of(&self, npc: &str) -> Entity {
        self.entities.get(npc).cloned().unwrap_or_default()
    }

    fn meets(&self, gates: &Prerequisites) -> bool {
        let level = |fact| self.facts.get(fact).copied().unwrap_or_default();
        let noted = |npc, key, value| self.of(npc).attributes.get(key).map_or(false, |all| all.contains(value));
        gates.relationship.iter().all(|gate| self.of(&gate.target).relationship == gate.state)
            && gates.facts.iter().all(|gate| level(&gate.fact_id) >= gate.min_confidence)
            && gates.entity_attributes.iter().all(|gate| noted(&gate.entity, &gate.key, &gate.value))
    }
}

fn active_situations(talk: &Talk, relationship: Relationship) -> Vec<&str> {
    let mut active = vec!["routine"];
    match talk.phase {
        Phase::Morning => active.push("shift_start"),
        Phase::Afternoon => active.push("social"),
        Phase::Evening => active.extend(["bar_evening", "social"]),
        Phase::Night => active.push("night_shift"),
    }
    if relationship == Relationship::PersonOfInterest {
        active.push("investigation");
    }
    if talk.count == 0 {
        active.push("first_meeting");
    } else if talk.count >= REPEATED_VISIT {
        active.push("repeated_visit");
    }
    active.extend(talk.situations.iter().map(String::as_str));
    active
}

fn open_tiers(relationship: Relationship) -> &'static [Access] {
    use Access::*;
    match relationship {
        Relationship::Unknown => &[Public],
        Relationship::Known => &[Public, Peer],
        Relationship::Friendly => &[Public, Peer, Insider],
        Relationship::PersonOfInterest => &[Public, Peer, Authority],
        Relationship::Hostile => &[Hostile],
    }
}

fn is_trusted(trust: &Trust, npc: &Entity) -> bool {
    match trust {
        Trust::Surface => true,
        // Assumed.
        Trust::Real => open_tiers(npc.relationship).contains(&Access::Peer) && npc.confidence >= Confidence::KnowsOf,
        Trust::Secret => npc.relationship == Relationship::Friendly && npc.confidence >= Confidence::KnowsDetails,
    }
}

/// Assumed: a line with no location plays anywhere, and a thought's location binds it as dialogue's does.
fn is_here(line: &Line, location: &Option<String>) -> bool {
    line.location.is_none() || line.location == *location
}

fn has_situation(line: &Line, name: &str) -> bool {
    line.situation.iter().any(|each| each == name)
}

fn weight(line: &Line, talk: &Talk) -> u32 {
    let moods = talk.mood.iter().filter(|mood| line.mood.contains(mood)).count() as u32;
    let topics = talk.topics.iter().filter(|topic| line.topic.contains(topic)).count() as u32;
    BASE_WEIGHT + MOOD_WEIGHT * moods + TOPIC_WEIGHT * topics
}

/// Return what the NPC might say. The game draws one line, at odds of its weight over the total.
pub fn dialogue(lines: &[Line], talk: &Talk, knowledge: &Knowledge) -> Weights {
    let npc = knowledge.of(&talk.npc);
    let active = active_situations(talk, npc.relationship);
    let mut eligible: Vec<&Line> = lines
        .iter()
        .filter(|line| line.role.as_ref() == Some(&talk.role) && is_here(line, &talk.location))
        .filter(|line| line.access.iter().any(|tier| open_tiers(npc.relationship).contains(tier)))
        .filter(|line| active.iter().any(|name| has_situation(line, name)))
        .filter(|line| is_trusted(&line.trust, &npc))
        // The game has no `greeting` situation yet. Assumed: the line is skipped even if it has others too.
        .filter(|line| !has_situation(line, "greeting"))
        .collect();
    // Assumed: in a confrontation, the lines written for one push out the rest.
    if active.contains(&"confrontation") && eligible.iter().any(|line| has_situation(line, "confrontation")) {
        eligible.retain(|line| has_situation(line, "confrontation"));
    }
    eligible.iter().map(|line| (line.id.clone(), weight(line, talk))).collect()
}

/// Return the eligible thoughts of the highest priority. Assumed: those that tie are equally likely.
pub fn monologue(lines: &[Line], prompt: &Prompt, knowledge: &Knowledge) -> Weights {
    let eligible: Vec<&Line> = lines
        .iter()
        .filter(|line| line.trigger.as_ref() == Some(&prompt.trigger))
        .filter(|line| line.character.as_ref() == Some(&prompt.character))
        .filter(|line| is_here(line, &prompt.location) && knowledge.meets(&line.prerequisites))
        .collect();
    let top = eligible.iter().map(|line| line.priority).max();
    eligible.iter().filter(|line| Some(line.priority) == top).map(|line| (line.id.clone(), 1)).collect()
}
