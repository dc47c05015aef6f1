//! What a column's heading or a printed label stands for.

use truearc_model::vector::AXIS_NAMES;

/// The kinds of thing that a log may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Time,
    Frame,
    StepLength,
    Position,
    Velocity,
    Spin,
    /// Which body a row is about.
    Body,
}

impl Role {
    pub fn is_vector(self) -> bool {
        matches!(self, Self::Position | Self::Velocity | Self::Spin)
    }

    pub fn is_clock(self) -> bool {
        matches!(self, Self::Time | Self::Frame | Self::StepLength)
    }
}

/// The component of a vector that a name picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    Whole,
    Axis(usize),
    /// Whichever axis gravity is on.
    Vertical,
    /// As in `pos[1]`, which may count from 0 or from 1.
    Index(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Meaning {
    pub role: Role,
    pub component: Component,
    /// The words that are left over, such as `ball` in `ball.pos.x`.
    pub owner: String,
    /// Lower for a name that more surely means the role.
    pub doubt: u8,
}

/// The name of a number with no label starts so.
pub const UNLABELLED: &str = "column";

/// The doubt of a name that gives its role only where no other name does.
pub const WEAK: u8 = 3;

const POSITION: &str = "position pos p location loc translation origin coord coords coordinate \
    coordinates center centre qpos posicion posición xy xyz";
const VELOCITY: &str = "velocity vel v linvel speed spd qvel dot velo geschwindigkeit vitesse \
    velocidad";
const SPIN: &str = "spin omega angvel angularvelocity ω";
/// Before a word for the velocity, these make it the spin.
const ANGULAR: &str = "angular ang rot rotation rotational";
/// Spins that are not the body's own.
const NOT_SPIN: &str = "acc accel acceleration drag damping decay target expected exact error err prev \
    previous old initial start max min camera input magnitude mag";
const VERTICAL: &str = "height altitude alt elevation vertical höhe";
/// A sensor or a ruler measures these along one line.
const DISTANCE: &str = "distance dist displacement depth abstand entfernung strecke weg distancia";
/// A number after one of these counts recordings, and is no index.
const RUN: &str = "run set trial series";
const TIME: &str = "t time elapsed simtime gametime zeit temps tiempo tempo";
const CLOCK: &str = "timestamp ts stamp clock epoch unix unixtime now realtime wall real datetime \
    utc date";
const FRAME: &str = "frame frames step steps tick ticks iteration iter framecount";
const COUNTER: &str = "i n f index idx sample";
const STEP_LENGTH: &str = "dt delta deltatime timestep frametime δt Δt";
const BODY: &str = "id name body entity object actor node particle obj";
/// Vectors and times that are not the body's own motion.
const OTHER: &str = "rotation rot angular ang angvel angle angles euler quat quaternion \
    orientation omega spin acc accel acceleration force torque impulse scale size normal gravity \
    wind target expected exact error err prev previous old initial start spawn max min mouse \
    camera input direction dir contact magnitude mag rate momentum basis";
/// Labels of a word that says what a body is doing.
const STATE: &str = "state status mode phase anim animation action pose stance facing";
/// Numbers that may rise as steadily as a clock.
const TALLY: &str = "score points distance dist length travelled traveled energy fuel charge \
    progress alpha lap line row seq sequence count counter";
/// Words that change nothing.
const FILLER: &str = "linear lin world global transform current cur sim simulation game total \
    fixed physics number num no nr count in at is the self this rb rigidbody get info debug log \
    warn warning trace px pixels units uu axis horizontal value new";

fn has(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}

/// The unit's size in seconds.
pub fn time_unit(word: &str) -> Option<f64> {
    match word {
        "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "ms" | "msec" | "millis" | "millisecond" | "milliseconds" => Some(1e-3),
        "us" | "µs" | "μs" | "usec" | "micros" | "microseconds" => Some(1e-6),
        "ns" | "nsec" | "nanos" | "nanoseconds" => Some(1e-9),
        _ => None,
    }
}

/// The unit's size in metres.
fn length_unit(word: &str) -> Option<f64> {
    match word {
        "m" | "meter" | "meters" | "metre" | "metres" | "mps" => Some(1.0),
        "cm" => Some(0.01),
        "mm" => Some(0.001),
        "km" => Some(1000.0),
        "ft" | "feet" => Some(0.3048),
        "kmh" | "kph" => Some(1.0 / 3.6),
        "mph" => Some(0.44704),
        _ => None,
    }
}

/// The unit's size in radians a second.
fn spin_unit(word: &str) -> Option<f64> {
    match word {
        "rad" | "radians" => Some(1.0),
        "deg" | "degrees" => Some(1_f64.to_radians()),
        "rpm" => Some(std::f64::consts::TAU / 60.0),
        _ => None,
    }
}

pub fn is_unit(word: &str) -> bool {
    time_unit(word).or(length_unit(word)).is_some() || word == "px"
}

/// Splits at punctuation, at capitals and around digits: `Ball2PosX` is ball, 2, pos, x.
pub fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut before) = (String::new(), ' ');
    for (letter, next) in name.chars().zip(name.chars().skip(1).chain([' '])) {
        let begins = !before.is_alphanumeric()
            || before.is_numeric() != letter.is_numeric()
            || letter.is_uppercase() && (before.is_lowercase() || next.is_lowercase());
        spaced.extend(begins.then_some(' '));
        spaced.extend(letter.to_lowercase().filter(|_| letter.is_alphanumeric()));
        before = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub fn axis(word: &str) -> Option<usize> {
    AXIS_NAMES.iter().position(|&axis| axis == word)
}

pub fn is_axis(word: &str) -> bool {
    matches!(word, "x" | "y" | "z" | "X" | "Y" | "Z")
}

/// Whether a name stands for a single number, so that no list can follow it.
pub fn is_scalar(name: &str) -> bool {
    meaning(name).is_some_and(|it| !it.role.is_vector() || it.component != Component::Whole)
}

/// Whether a name says that it is not the body's own motion.
pub fn is_other(name: &str) -> bool {
    Parts::of(name).take(OTHER) || is_acceleration(name)
}

pub fn is_state(label: &str) -> bool {
    Parts::of(label).take(STATE)
}

pub fn is_flag(word: &str) -> bool {
    ["true", "false"].iter().any(|flag| word.eq_ignore_ascii_case(flag))
}

/// Whether a name rules out that its numbers are the time.
pub fn is_no_time(name: &str) -> bool {
    let says = |list| words(name).iter().any(|word| has(list, word));
    (says(OTHER) || says(TALLY) || Parts::of(name).metres.is_some())
        && !says(TIME)
        && !says("since")
}

/// Splits what has no capital to split at: `posx`, `xvel`, `timems`, `linearvelocity`.
fn unglued(word: String, alone: bool) -> Vec<String> {
    let vector = |part: &str| has(POSITION, part) || has(VELOCITY, part);
    let known = [POSITION, VELOCITY, TIME, CLOCK, FRAME, STEP_LENGTH, OTHER];
    // Beside another word `px` is pixels.
    if known.iter().any(|list| has(list, &word)) || word == "px" && !alone || word.len() > 24 {
        return vec![word];
    }
    for (at, _) in word.char_indices().skip(1) {
        let (head, tail) = word.split_at(at);
        if vector(head) && axis(tail).is_some()
            || axis(head).is_some() && vector(tail) && tail != "p"
            || has(TIME, head) && time_unit(tail).is_some()
        {
            return vec![head.into(), tail.into()];
        }
        if head.len() > 2 && tail.len() > 2 && has(FILLER, head) {
            return unglued(tail.into(), alone);
        }
    }
    match &*word {
        "tx" | "ty" | "tz" => vec!["translation".into(), word[1..].into()],
        "hspeed" | "hsp" => vec!["v".into(), "x".into()],
        "vspeed" | "vsp" => vec!["v".into(), "y".into()],
        _ => vec![word],
    }
}

/// The words of a name, sorted by what they say.
#[derive(Default)]
struct Parts {
    words: Vec<String>,
    component: Option<Component>,
    seconds: Option<f64>,
    metres: Option<f64>,
}

impl Parts {
    fn of(name: &str) -> Self {
        let split = words(name);
        let alone = !split.iter().any(|word| {
            axis(word).is_some()
                || has(POSITION, word)
                || has(VERTICAL, word)
                || unglued(word.clone(), false).len() > 1
        });
        let mut parts = Self::default();
        for word in split.into_iter().flat_map(|word| unglued(word, alone)) {
            if let Some(axis) = axis(&word) {
                parts.component = Some(Component::Axis(axis));
            } else if has(VERTICAL, &word) {
                parts.component.get_or_insert(Component::Vertical);
            } else if let Some(seconds) = time_unit(&word) {
                parts.seconds = Some(seconds);
            } else if let Some(metres) = length_unit(&word) {
                parts.metres = Some(metres);
            } else if word == "h" && parts.metres.is_some() {
                parts.seconds = Some(3600.0);
            } else if !has(FILLER, &word) {
                parts.words.push(word);
            }
        }
        parts
    }

    /// Removes the words that are on `list`, and says whether there were any.
    fn take(&mut self, list: &str) -> bool {
        let before = self.words.len();
        self.words.retain(|word| !has(list, word));
        self.words.len() < before
    }

    fn ends_with(&self, list: &str) -> bool {
        self.words.last().is_some_and(|word| has(list, word))
    }
}

/// The unit that a name states for `role`: in seconds, metres, or metres or radians per second.
pub fn unit(name: &str, role: Role) -> Option<f64> {
    let parts = Parts::of(name);
    match role {
        Role::Position => parts.metres,
        Role::Spin => parts.words.iter().find_map(|word| spin_unit(word)),
        Role::Velocity => parts.metres.map(|metres| metres / parts.seconds.unwrap_or(1.0)),
        _ => parts.seconds,
    }
}

/// What each of `width` numbers under one label means. A list of two or three is a vector.
pub fn spread(meaning: Option<Meaning>, width: usize) -> Vec<Option<Meaning>> {
    let meaning = meaning.filter(|it| width == 1 || width <= 3 && it.role.is_vector());
    let part = |axis| Some(Meaning { component: Component::Axis(axis), ..meaning.clone()? });
    if width == 1 { vec![meaning] } else { (0..width).map(part).collect() }
}

fn spin(mut parts: Parts) -> Option<Meaning> {
    if parts.words.first().is_some_and(|word| ["spinx", "spiny", "spinz"].contains(&&**word)) {
        parts.component = axis(&parts.words[0].split_off("spin".len())).map(Component::Axis);
    }
    let is_spin = parts.take(SPIN) || parts.take(ANGULAR) && parts.take(VELOCITY);
    (is_spin && !parts.take(NOT_SPIN)).then_some(())?;
    parts.words.retain(|word| spin_unit(word).is_none());
    let (owner, component) = (parts.words.join(" "), parts.component.unwrap_or(Component::Whole));
    Some(Meaning { role: Role::Spin, component, doubt: u8::from(!owner.is_empty()), owner })
}

fn is_acceleration(name: &str) -> bool {
    ["/s²", "/s^2", "/s2", "/s/s"].iter().any(|unit| name.contains(unit))
}

/// What a heading or label means, if it is anything that a check can use.
pub fn meaning(name: &str) -> Option<Meaning> {
    let mut parts = Parts::of(name);
    if name.len() > 200 {
        return None;
    } else if let Some(spin) = spin(Parts::of(name)) {
        return Some(spin);
    } else if parts.take(OTHER) || is_acceleration(name) {
        return None;
    }
    let counts_frames = parts.take(FRAME);
    let (role, doubt) = if parts.take(VELOCITY) {
        (Role::Velocity, 0)
    } else if parts.take(POSITION) {
        (Role::Position, 0)
    } else if parts.component.is_some() {
        let per_second = parts.seconds.is_some() && parts.metres.is_some();
        let doubt =
            u8::from(!parts.words.is_empty() || parts.component == Some(Component::Vertical));
        (if per_second { Role::Velocity } else { Role::Position }, doubt)
    } else if parts.take(STEP_LENGTH)
        || counts_frames && (parts.take(TIME) || parts.take("length duration"))
    {
        parts.take(TIME);
        (Role::StepLength, u8::from(counts_frames))
    } else if parts.take(CLOCK) {
        parts.take(TIME);
        (Role::Time, 2)
    } else if parts.take(TIME) {
        (Role::Time, 0)
    } else if parts.seconds.is_some() && parts.metres.is_none() && parts.words.is_empty() {
        (Role::Time, 2)
    } else if counts_frames {
        parts.take("id index idx");
        (Role::Frame, 0)
    } else if parts.words.len() == 1 && parts.take(COUNTER) {
        (Role::Frame, 2)
    } else if parts.words == ["h"] {
        // It is as often a step or a size, so any other position comes first.
        parts.component = Some(Component::Vertical);
        (Role::Position, WEAK)
    } else if parts.metres.is_some() && parts.seconds.is_some() {
        (Role::Velocity, WEAK)
    } else if parts.take(DISTANCE) {
        (Role::Position, WEAK)
    } else if parts.metres.is_some() && !parts.words.is_empty() && name.contains(['(', '[']) {
        // In any language, a length is more likely the position than nothing is.
        (Role::Position, WEAK + 1)
    } else if parts.ends_with(BODY) {
        parts.take(BODY);
        (Role::Body, 0)
    } else {
        return None;
    };
    let is_vector = role.is_vector();
    // A change over one step is neither a position nor a velocity per second.
    if is_vector && (parts.take(STEP_LENGTH) || counts_frames && name.contains('/')) {
        return None;
    }
    if is_vector
        && parts.component.is_none()
        && parts.ends_with("0 1 2 3")
        && !parts.words.iter().any(|word| has(RUN, word))
    {
        parts.component =
            parts.words.pop().and_then(|index| index.parse().ok()).map(Component::Index);
    }
    let owner = parts.words.join(" ");
    let component = parts.component.unwrap_or(Component::Whole);
    Some(Meaning { role, component, doubt: doubt + u8::from(!owner.is_empty()), owner })
}
