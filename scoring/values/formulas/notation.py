"""This module rewrites LaTeX, Unicode and plain text in one spelling.

pylatexenc reads the LaTeX: it knows groups, arguments and environments, and computes nothing. A command
that is not listed here is refused, never dropped.
"""

import re
import unicodedata
from itertools import accumulate
from typing import Any

from pylatexenc import latexwalker, macrospec  # type: ignore[import-untyped]

from scoring.values.formulas.comparison import Undecidable
from scoring.values.formulas.tree import TRIGONOMETRIC

DEEPEST = 12
PROSE = "¶"
"""This sign opens text that LaTeX sets as words, which therefore holds no variables."""

FUNCTIONS = (
    *TRIGONOMETRIC,
    *("arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "exp", "ln", "log"),
    *("sqrt", "cbrt", "abs", "floor", "ceil", "factorial"),
)
GREEK = {
    name: unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}")
    for name in ("alpha", "beta", "gamma", "delta", "theta", "lambda", "mu", "rho", "sigma", "phi", "omega")
}
_SPELLINGS = {
    "π": "pi", "∞": "infty", "*": "cdot times ast", "÷": "div", "±": "pm", "∓": "mp", "°": "degree",
    "∘": "circ", "≤": "le leq leqslant leqq", "≥": "ge geq geqslant geqq", "<": "lt", ">": "gt",
    "≠": "ne neq", "≈": "approx", "∈": "in", "∪": "cup", "∩": "cap", "∖": "setminus backslash",
    "∅": "emptyset varnothing", "⦃": "{ lbrace", "⦄": "} rbrace", "[": "lbrack", "]": "rbrack",
    "⟨": "langle", "⟩": "rangle", "⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil", "⌉": "rceil",
    "|": "vert lvert rvert mid", ":": "colon", "%": "%", "⏎": "\\", "φ": "varphi", "ε": "epsilon varepsilon",
    " or ": "lor vee", " and ": "land wedge", " ": ", ; : >", "\n": "quad qquad", "∠": "angle",
    "": "! left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr displaystyle textstyle",
}  # fmt: skip
_SYMBOLS = (
    {name: symbol for symbol, names in _SPELLINGS.items() for name in names.split()}
    | {name: f" {name} " for name in FUNCTIONS if name != "sqrt"}
    | GREEK
    | {" ": " "}
)
_TEXT = ("text", "textrm", "textbf", "textit", "textnormal", "mathrm", "mbox", "operatorname")
_TEMPLATES = {
    **dict.fromkeys(("frac", "dfrac", "tfrac", "cfrac"), "⁄{{{}}}{{{}}}"),
    **dict.fromkeys(("binom", "dbinom", "tbinom"), "⑂{{{}}}{{{}}}"),
    **dict.fromkeys(("boxed", "fbox", "mathbf", "mathit", "boldsymbol"), "{{{}}}"),
    **dict.fromkeys(("overline", "bar"), "‾{}‾"),
    **dict.fromkeys(_TEXT, "{}"),
    "mathbb": "𝔹{}",
}
_COMMANDS = macrospec.LatexContextDb()
_COMMANDS.add_context_category(
    "formulas",
    macros=[macrospec.MacroSpec(name, "{" * form.count("{}")) for name, form in _TEMPLATES.items()]
    + [macrospec.MacroSpec("sqrt", "[{")],
    environments=[macrospec.EnvironmentSpec("array", "{")],
)
_COMMANDS.set_unknown_macro_spec(macrospec.MacroSpec(""))
_COMMANDS.set_unknown_environment_spec(macrospec.EnvironmentSpec(""))

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿˣ₀₁₂₃₄₅₆₇₈₉", "0123456789+-nx0123456789")
_LOOK_ALIKES = str.maketrans("−–×·⋅∙∗⩽⩾≦≧º~（），＝＋－", "--*****≤≥≤≥° (),=+-")
_BEFORE = [
    (r"(?<!\\)%", r"\\%"),
    (r"(?<=\d),\\!\s*(?=\d{3}(?!\d))|(?<=\d)\\,(?=\d{3}(?!\d))", ""),
    (r"\\sqrt\s*\(", " sqrt("),
    (r"\\(?:left|right)\.", ""),
    (r"\{([^{}]+)\\choose(?![a-z])([^{}]+)\}", r"\\binom{\1}{\2}"),
]
_AFTER = [
    (r"[⁰¹²³⁴-⁹⁺⁻ⁿˣ]+", lambda raised: f"^{{{raised[0].translate(_RAISED)}}}"),
    (r"[₀-₉]+", lambda lowered: f"_{{{lowered[0].translate(_RAISED)}}}"),
    (r"[¼-¾⅐-⅞]", lambda part: "⁄{{{}}}{{{}}}".format(*unicodedata.normalize("NFKC", part[0]).split("⁄"))),
    (r"\^\s*(?:[∘°]|\{\s*[∘°]\s*\})|\s*¶?(?<![A-Za-z])deg(?:rees?)?\b", "°"),
    (r"\s*¶?(?<![A-Za-z])per ?cent\b", "%"),
    (r"\*\*", "^"),
    (r"<=", "≤"),
    (r">=", "≥"),
    (r"\+/-", "±"),
    (r"𝔹R|(?i:^¶?all real numbers$)", "ℝ"),
    (r"(?i)^¶?(?:no (?:real )?(?:solutions?|roots?)|(?:the )?empty set)$", "∅"),
    (r"(?<=[)\]])\s*U\s*(?=[(\[])", "∪"),
    (r"[(\[]\s*(⟦[^⟧]*⟧)\s*[)\]]", r"\1"),
    # The French school's ]0, 1[.
    (r"(^|[∪∈])\s*\](?=[^\[\]]*[,;])", r"\1("),
    (r"\[(?=\s*(?:∪|$))", ")"),
    (r"^=|^∠(?=\s*[A-Z]{1,3}\s*=)", ""),
    (r"\blog(2|10)(?=\()", r"log_\1"),
]


def plain_spelling(text: str) -> str:
    """Return the formula in the spelling that `tokenise` reads, so that `x²` becomes `x^{2}`."""
    if max(accumulate((char in "{([") - (char in "})]") for char in text), default=0) > DEEPEST:
        raise Undecidable("brackets nested too deeply")
    text = re.sub(r"^\*\*(.+)\*\*(?=\.?$)", r"\1", text.strip())
    if "\\" in text or "$" in text:
        for pattern, replacement in _BEFORE:
            text = re.sub(pattern, replacement, text)
        walker = latexwalker.LatexWalker(text, latex_context=_COMMANDS, tolerant_parsing=False)
        try:
            nodes, start, length = walker.get_latex_nodes()
            if start + length < len(text):
                raise Undecidable("malformed LaTeX")
            text = _spell_all(nodes)
        except (latexwalker.LatexWalkerError, RecursionError) as error:
            raise Undecidable("malformed LaTeX") from error
    text = text.translate(_LOOK_ALIKES).strip().removesuffix(".")
    for pattern, spelling in _AFTER:
        text = re.sub(pattern, spelling, text)  # type: ignore[call-overload]
    # A break may part two answers: 2, then -3, is not 2 - 3.
    if "⟦" not in text and re.search(rf"[^\s,=](?<!or)(?<!and) *\n\s*(?!or|and)[^\s={PROSE}]", text):
        raise Undecidable("several lines")
    return " ".join(text.split())


def _spell_all(nodes: list[Any]) -> str:
    return "".join(map(_spell, nodes))


def _spell(node: Any) -> str:
    match node:
        case latexwalker.LatexCharsNode():
            return str(node.chars)
        case latexwalker.LatexGroupNode():
            return f"{{{_spell_all(node.nodelist)}}}"
        case latexwalker.LatexMathNode():
            return f" {_spell_all(node.nodelist)} "
        case latexwalker.LatexEnvironmentNode(environmentname="matrix" | "pmatrix" | "bmatrix" | "array"):
            return f"⟦{_spell_all(node.nodelist).strip().removesuffix('⏎')}⟧"
        case latexwalker.LatexMacroNode():
            return _spell_command(node)
    raise Undecidable("LaTeX that is not read")


def _spell_command(node: Any) -> str:
    name = node.macroname
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    if name != "sqrt" and name not in _TEMPLATES:
        raise Undecidable(f"the command \\{name}, which is not read")
    if not node.nodeargd or not node.nodeargd.argnlist:
        raise Undecidable("malformed LaTeX")
    args = [_spell_all(getattr(arg, "nodelist", [arg])) if arg else "" for arg in node.nodeargd.argnlist]
    if name == "sqrt":
        return f"⎷{{{args[0] or 2}}}{{{args[1]}}}"
    if name in _TEXT:
        words = args[0].replace("~", " ").strip()
        is_maths = args[0] in ("e", "i") or words.strip(", ") in (*FUNCTIONS, "or", "and")
        return f" {PROSE}{words} " if re.search(r"[^\W\d]", words) and not is_maths else f" {words} "
    # A box around the whole answer is only markup, so a unit or a closing stop inside it is still at the end.
    if name in ("boxed", "fbox") and node.latex_verbatim() == node.parsing_state.s.strip("$. \n"):
        return args[0]
    return _TEMPLATES[name].format(*args)
