//! How each language spells what a fix needs.

pub struct Dialect {
    pub comment: &'static str,
    pub dt: &'static str,
    /// What follows a whole number, and any other.
    pub suffixes: [&'static str; 2],
    /// What declares a temporary, and one that is assigned again.
    pub declarations: [&'static str; 2],
    pub end: &'static str,
    pub has_compound_assignment: bool,
    /// What is before a condition, after it, and after its block.
    pub condition: [&'static str; 3],
    pub indent: &'static str,
    /// What makes a vector, if the language has them. `#` is the number of axes.
    pub constructor: Option<&'static str>,
    /// A method starts with a dot, and is whole if it takes no argument. A function that is not here is written out.
    pub functions: &'static [(&'static str, &'static str)],
    /// The same, of vectors.
    pub vector_functions: &'static [(&'static str, &'static str)],
}

/// Godot 4 refuses a lerp from a float to an integer, and both versions divide integers as integers.
pub const GDSCRIPT: Dialect = Dialect {
    dt: "delta",
    suffixes: [".0", ""],
    declarations: ["var "; 2],
    indent: "\t",
    constructor: Some("Vector#"),
    functions: &[
        ("exp", "exp"),
        ("sqrt", "sqrt"),
        ("abs", "abs"),
        ("round", "round"),
        ("min", "min"),
        ("max", "max"),
        ("lerp", "lerp"),
        ("move_toward", "move_toward"),
    ],
    vector_functions: &[
        ("dot", ".dot"),
        ("cross", ".cross"),
        ("length", ".length()"),
        ("round", ".round()"),
        ("lerp", "lerp"),
    ],
    ..PYTHON
};

/// As in Unity, where a number with no `f` is a double that no float takes.
pub const CSHARP: Dialect = Dialect {
    suffixes: ["f"; 2],
    declarations: ["var "; 2],
    indent: "    ",
    constructor: Some("new Vector#"),
    functions: &[
        ("exp", "Mathf.Exp"),
        ("sqrt", "Mathf.Sqrt"),
        ("abs", "Mathf.Abs"),
        ("round", "Mathf.Round"),
        ("min", "Mathf.Min"),
        ("max", "Mathf.Max"),
        ("lerp", "Mathf.Lerp"),
        ("move_toward", "Mathf.MoveTowards"),
    ],
    vector_functions: &[
        ("dot", "Vector#.Dot"),
        ("cross", "Vector#.Cross"),
        ("length", ".magnitude"),
        ("lerp", "Vector#.Lerp"),
    ],
    ..JAVASCRIPT
};

pub const JAVASCRIPT: Dialect = Dialect {
    comment: "//",
    declarations: ["const ", "let "],
    end: ";",
    condition: ["if (", ") {", "}"],
    indent: "  ",
    functions: &[
        ("exp", "Math.exp"),
        ("sqrt", "Math.sqrt"),
        ("abs", "Math.abs"),
        ("round", "Math.round"),
        ("min", "Math.min"),
        ("max", "Math.max"),
    ],
    ..PYTHON
};

pub const PYTHON: Dialect = Dialect {
    comment: "#",
    dt: "dt",
    suffixes: [""; 2],
    declarations: [""; 2],
    end: "",
    has_compound_assignment: true,
    condition: ["if ", ":", ""],
    indent: "    ",
    constructor: None,
    functions: &[
        ("exp", "math.exp"),
        ("sqrt", "math.sqrt"),
        ("abs", "abs"),
        ("round", "round"),
        ("min", "min"),
        ("max", "max"),
    ],
    vector_functions: &[],
};

pub const LUA: Dialect = Dialect {
    comment: "--",
    declarations: ["local "; 2],
    has_compound_assignment: false,
    condition: ["if ", " then", "end"],
    indent: "  ",
    functions: &[
        ("exp", "math.exp"),
        ("sqrt", "math.sqrt"),
        ("abs", "math.abs"),
        ("floor", "math.floor"),
        ("min", "math.min"),
        ("max", "math.max"),
    ],
    ..PYTHON
};

/// Per axis, since each crate of vectors has its own names, and all have `.x`.
pub const RUST: Dialect = Dialect {
    suffixes: [".0", ""],
    declarations: ["let ", "let mut "],
    condition: ["if ", " {", "}"],
    indent: "    ",
    functions: &[
        ("exp", ".exp()"),
        ("sqrt", ".sqrt()"),
        ("abs", ".abs()"),
        ("round", ".round()"),
        ("min", ".min"),
        ("max", ".max"),
    ],
    ..JAVASCRIPT
};
