//! Which lines can play in a given state, and with what weights.
//! A rule marked "Assumed" is one that the game's design leaves open; it follows docs/engine.md.

use crate::content::{Access, Confidence, Line, Relationship, Trust};
use crate::features::{EntityGate, Gates, SinceGate, Value, VariableGate, World};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

const BASE_WEIGHT: u64 = 1; // Assumed.
const MOOD_WEIGHT: u64 = 3;
const TOPIC_WEIGHT: u64 = 2;
const REPEATED_VISIT: u32 = 3;

/// By the id of a line or an event.
pub type Weights = BTreeMap<String, u64>;

/// A playthrough at one moment. A row leaves out what belongs to features that the game does not read.
#[derive(Deserialize)]
pub struct State {
    character: String,
    location: Option<String>,
    facts: BTreeMap<String, Confidence>,
    entities: BTreeMap<String, Entity>,
    #[serde(default)]
    spent: Vec<String>,
    #[serde(default)]
    played: Vec<String>,
    #[serde(default)]
    minutes: BTreeMap<String, u64>, // since each last played
    #[serde(default)]
    variables: BTreeMap<String, Value>,
}

/// How things stand with one NPC. The default is a stranger.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Entity {
    relationship: Relationship,
    confidence: Confidence,
    attributes: BTreeMap<String, Vec<String>>,
    seen: bool,
    in_view: bool,
    knows: BTreeMap<String, Confidence>,
    known_to_know: Vec<String>,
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
    phase: Phase,
    count: u32, // earlier talks with this NPC
    mood: Option<String>,
    topics: Vec<String>,
    situations: Vec<String>, // those that the world adds
    outcome: Option<String>, // of being confronted
    last: Option<String>,    // the line that was just said
    #[serde(default)]
    is_reply: bool, // that was an option, which the NPC now answers
}

/// Something prompts a thought.
#[derive(Deserialize)]
pub struct Prompt {
    trigger: String,
    #[serde(default)]
    about: Vec<String>,
}

impl State {
    fn of(&self, npc: &str) -> Entity {
        self.entities.get(npc).cloned().unwrap_or_default()
    }

    fn meets(&self, gates: &Gates, world: &World) -> bool {
        let level = |facts: &BTreeMap<String, Confidence>, fact| facts.get(fact).copied().unwrap_or_default();
        let noted = |npc, key, value| self.of(npc).attributes.get(key).map_or(false, |all| all.contains(value));
        gates.relationship.iter().all(|gate| self.of(&gate.target).relationship == gate.state)
            && gates.facts.iter().all(|gate| level(&self.facts, &gate.fact_id) >= gate.min_confidence)
            && gates.entity_attributes.iter().all(|gate| noted(&gate.entity, &gate.key, &gate.value))
            && gates.entities.iter().all(|gate| self.is_acquainted(gate))
            && gates.npc_knows.iter().all(|gate| level(&self.of(&gate.npc).knows, &gate.fact_id) >= gate.min_confidence)
            && gates.knows_that.iter().all(|gate| self.of(&gate.npc).known_to_know.contains(&gate.fact_id))
            && gates.played.iter().all(|id| self.played.contains(id))
            && gates.variables.iter().all(|gate| self.has_value(gate, world))
            && gates.since.iter().all(|gate| self.is_in_time(gate))
            && (gates.any_of.is_empty() || gates.any_of.iter().any(|block| self.meets(block, world)))
            && !gates.unless.iter().any(|block| self.meets(block, world))
    }

    fn is_acquainted(&self, gate: &EntityGate) -> bool {
        let npc = self.of(&gate.entity);
        let in_view = gate.min_confidence == Confidence::Direct && npc.in_view;
        (in_view || npc.confidence >= gate.min_confidence) && (npc.seen || !gate.seen)
    }

    fn has_value(&self, gate: &VariableGate, world: &World) -> bool {
        let start = world.variables.get(&gate.variable).map(|variable| &variable.start);
        self.variables.get(&gate.variable).or(start).map_or(false, |value| {
            let is_within = match value {
                Value::Number(number) => {
                    gate.at_least.map_or(true, |least| *number >= least)
                        && gate.at_most.map_or(true, |most| *number <= most)
                }
                Value::State(_) => true,
            };
            is_within && (gate.is.is_empty() || gate.is.contains(value))
        })
    }

    fn is_in_time(&self, gate: &SinceGate) -> bool {
        let is_within = |ago: &u64| *ago >= gate.at_least && gate.under.map_or(true, |under| *ago < under);
        self.minutes.get(&gate.played).map_or(false, is_within)
    }

    /// Assumed: a line with no location plays anywhere, and a thought's location binds it as dialogue's does.
    fn is_at(&self, location: &Option<String>) -> bool {
        location.is_none() || *location == self.location
    }

    /// Return whether the conditions hold that dialogue and thoughts have in common.
    fn allows(&self, line: &Line, world: &World) -> bool {
        let is_spent = line.added.once && self.spent.contains(&line.id);
        let is_too_soon = self.minutes.get(&line.id).map_or(false, |ago| *ago < line.added.cooldown);
        let is_heard = line.character.iter().all(|character| *character == self.character);
        self.is_at(&line.location) && is_heard && !is_spent && !is_too_soon && self.meets(&line.prerequisites, world)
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

fn has_situation(line: &Line, name: &str) -> bool {
    line.situation.iter().any(|each| each == name)
}

fn weight(line: &Line, talk: &Talk) -> u64 {
    let moods = talk.mood.iter().filter(|mood| line.mood.contains(mood)).count() as u64;
    let topics = talk.topics.iter().filter(|topic| line.topic.contains(topic)).count() as u64;
    line.added.weight.unwrap_or(BASE_WEIGHT) + MOOD_WEIGHT * moods + TOPIC_WEIGHT * topics
}

fn is_in_pool(line: &Line, talk: &Talk) -> bool {
    let has_role = line.role.iter().any(|role| *role == talk.role || role == "any");
    line.trigger.is_none() && line.added.npc.as_ref().map_or(has_role, |npc| *npc == talk.npc)
}

fn is_option(line: &Line) -> bool {
    line.added.speaker.as_deref() == Some("player")
}

fn follows_last(line: &Line, talk: &Talk) -> bool {
    match line.added.replies_to.as_slice() {
        [] => !talk.is_reply,
        ids => talk.last.iter().any(|last| ids.contains(last)),
    }
}

fn suits_outcome(line: &Line, talk: &Talk) -> bool {
    let can_follow = is_option(line) || !line.added.replies_to.is_empty() || has_situation(line, "confrontation");
    (talk.outcome.is_none() || can_follow) && (line.added.outcome.is_none() || line.added.outcome == talk.outcome)
}

fn of_top_priority(mut lines: Vec<&Line>) -> Vec<&Line> {
    let top = lines.iter().map(|line| line.priority).max();
    lines.retain(|line| Some(line.priority) == top);
    lines
}

pub fn is_present(world: &World, talk: &Talk, state: &State) -> bool {
    world.npcs.get(&talk.npc).map_or(true, |npc| state.meets(&npc.prerequisites, world))
}

/// Return the NPC's lines and the player's options that nothing but a rival could stop.
fn eligible<'a>(lines: &'a [Line], world: &World, talk: &Talk, state: &State) -> Vec<&'a Line> {
    // An NPC still answers the option that sends them away.
    if !talk.is_reply && !is_present(world, talk, state) {
        return Vec::new();
    }
    let npc = state.of(&talk.npc);
    let (active, tiers) = (active_situations(talk, npc.relationship), open_tiers(npc.relationship));
    let is_free = |line: &Line, count: usize| count == 0 && !line.added.replies_to.is_empty();
    lines
        .iter()
        .filter(|line| is_in_pool(line, talk) && follows_last(line, talk) && suits_outcome(line, talk))
        .filter(|line| is_free(line, line.access.len()) || line.access.iter().any(|tier| tiers.contains(tier)))
        .filter(|line| is_free(line, line.situation.len()) || active.iter().any(|name| has_situation(line, name)))
        .filter(|line| is_trusted(&line.trust, &npc) && state.allows(line, world))
        // The game has no `greeting` situation yet. Assumed: the line is skipped even if it has others too.
        .filter(|line| !has_situation(line, "greeting"))
        .collect()
}

/// Return what the NPC might say. The game draws one line, at odds of its weight over the total.
pub fn dialogue(lines: &[Line], world: &World, talk: &Talk, state: &State) -> Weights {
    let mut spoken = eligible(lines, world, talk, state);
    spoken.retain(|line| !is_option(line));
    // Assumed: in a confrontation, the lines written for one push out the rest.
    let is_confronted = !talk.is_reply && talk.situations.iter().any(|each| each == "confrontation");
    if is_confronted && spoken.iter().any(|line| has_situation(line, "confrontation")) {
        spoken.retain(|line| has_situation(line, "confrontation"));
    }
    of_top_priority(spoken).iter().map(|line| (line.id.clone(), weight(line, talk))).collect()
}

/// Return what the player is offered to say.
pub fn options(lines: &[Line], world: &World, talk: &Talk, state: &State) -> BTreeSet<String> {
    eligible(lines, world, talk, state).iter().filter(|line| is_option(line)).map(|line| line.id.clone()).collect()
}

/// Return the eligible thoughts of the highest priority. Assumed: those that tie weigh 1, unless they say otherwise.
pub fn monologue(lines: &[Line], world: &World, prompt: &Prompt, state: &State) -> Weights {
    let thoughts = lines
        .iter()
        .filter(|line| line.trigger.as_ref() == Some(&prompt.trigger) && state.allows(line, world))
        .filter(|line| line.added.npc.iter().all(|npc| prompt.about.contains(npc)))
        .collect();
    of_top_priority(thoughts).iter().map(|line| (line.id.clone(), line.added.weight.unwrap_or(1))).collect()
}

/// Return the automatic event that happens next, if any. Once it has, the game asks again.
pub fn automatic(world: &World, state: &State) -> Weights {
    let due = world
        .events
        .iter()
        .filter(|(id, event)| event.automatic && !state.played.contains(id) && state.is_at(&event.location))
        .filter(|(_, event)| event.characters.is_empty() || event.characters.contains(&state.character))
        .filter(|(_, event)| state.meets(&event.prerequisites, world));
    due.take(1).map(|(id, _)| (id.clone(), 1)).collect()
}
