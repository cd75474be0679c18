"""Formulas compared by value. The tables are invented."""

import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from scoring.values.formulas import Equality, compare_formulas, looks_like_formula

EQUAL, DIFFERENT, UNKNOWN = Equality.EQUAL, Equality.DIFFERENT, Equality.UNKNOWN


def table(text):
    return [tuple(cell.strip() for cell in line.split(" ¦ ")) for line in text.strip().splitlines()]


# A reference, an equal answer, and a near miss.
DECIDED = table(r"""
4 ¦ \sqrt[3]{64} ¦ \sqrt[3]{4}
-2 ¦ ∛(-8) ¦ ∛8
2\sqrt{5} ¦ √20 ¦ 5√2
\frac{\sqrt2}2 ¦ 1/sqrt(2) ¦ \sqrt(2)/4
1+\sqrt{2} ¦ \sqrt{3+2\sqrt2} ¦ \sqrt{3}
$\frac12$. ¦ 0.5 ¦ \frac21
\(\dfrac{3}{4}\) ¦ ¾ ¦ ⅔
$\boxed{\frac{7}{3}}$ ¦ 2\frac{1}{3} ¦ 2\cdot\frac{1}{3}
\frac{1}{6} ¦ 0.1\overline{6} ¦ 0.\overline{16}
\[ 2^{10} \] ¦ 4**5 ¦ 10²
2^{2024} ¦ 4^{1012} ¦ 2^{2024}+1
\frac{1}{2^{3} 5^2} ¦ 5.0e-3 ¦ 5 \times 10^{-2}
10,\!000 ¦ 10^4 ¦ 10^3
100! ¦ 100 \cdot 99! ¦ 100
120 ¦ {10 \choose 3} ¦ \binom{10}{4}
3 ¦ \lfloor \pi \rfloor ¦ \lceil \pi \rceil
-4 ¦ \lfloor -\pi \rfloor ¦ |-4|
3 ¦ \log_2 8 ¦ log₃(9)
\log 4 ¦ 2\log 2 ¦ \log 8
\ln 6 ¦ ln(2) + ln(3) ¦ \ln 2 \ln 3
\frac{\pi}{6} ¦ \sin^{-1}\frac12 ¦ \arccos(1/2)
\frac{\pi}{4} ¦ \arctan 1 ¦ \tan 1
\frac12 ¦ \sin 30^{\circ} ¦ \cos 30°
0 ¦ \sin\pi ¦ \cos\pi
-1 ¦ e^{i\pi} ¦ e^{2\pi i}
2i ¦ (1+i)^2 ¦ (1-i)^2
\frac{1-i}{2} ¦ (1+i)^{-1} ¦ 1/(1-i)
3i ¦ \sqrt{-9} ¦ -3i
\infty ¦ +∞ ¦ -\infty
x^2-1 ¦ (x-1)(x+1) ¦ (x-1)²
\frac{n(n-1)}{2} ¦ \binom{n}{2} ¦ \binom{n+1}{2}
(n+1)! ¦ (n+1) n! ¦ n!+1
a^2+2ab+b^2 ¦ (a+b)^2 ¦ a^2+b^2
\sin 2x ¦ 2\sin x\cos x ¦ 2\sin x
1 ¦ \sin^2\theta+\cos^2\theta ¦ 2
xe^{x}+e^x ¦ (x+1)exp(x) ¦ xe^x
\sqrt{x} ¦ x^{1/2} ¦ x/2
\cosh x ¦ \frac{e^x+e^{-x}}{2} ¦ \sinh x + 1/x
3 ¦ x = 3 ¦ x = -3
k = 3 ¦ 3 = k ¦ 4
f(x) = 2x+2 ¦ 2(x+1) ¦ f(x) = 2x+1
\sqrt{8} ¦ AB = 2\sqrt2 \approx 2.83 ¦ AB = \sqrt{7} \approx 2.65
72 ¦ 48+24=72 ¦ 48+25=73
y = 2x+1 ¦ 4x - 2y + 2 = 0 ¦ 2x + y = 1
x = 2 ¦ x - 2 = 0 ¦ y = 2
y = \sqrt3 x ¦ \sqrt3 y = 3x ¦ y = \sqrt2 x
\frac{x}{4}+\frac{y}{9}=1 ¦ 9x+4y=36 ¦ 4x+9y=36
x + y < 3 ¦ 6 > 2x + 2y ¦ x + y > 3
(2, 5] ¦ 2 < x \le 5 ¦ 2 \le x < 5
-1 < x < 4 ¦ x \in (-1, 4) ¦ [-1, 4]
x \geq \frac12 ¦ [0.5, inf) ¦ x > 1/2
[0, 1) ¦ [0; 1[ ¦ ]0; 1]
(-\infty,1)\cup(3,\infty) ¦ x > 3 \text{ or } x < 1 ¦ (-∞, 1] U [3, ∞)
x \neq 2 ¦ \mathbb{R}\setminus\{2\} ¦ ℝ
[1, 5) ¦ [1,3) \cup [2,5) ¦ [1,3) \cap [2,5)
(0, \infty) ¦ \{x \mid x > 0\} ¦ \{x \in \mathbb{R} : x \ge 0\}
1 \le x \le 2 ¦ x >= 1 and x <= 2 ¦ x >= 1
\{1, 2, 3\} ¦ {3, 1, 2} ¦ \{1, 2\}
\emptyset ¦ \{\} ¦ \{1\}
x = 1 \text{ or } x = -2 ¦ x = -2, x = 1 ¦ x = 1
\frac{1\pm\sqrt5}{2} ¦ \frac{1-\sqrt5}{2}, \frac{1+\sqrt5}{2} ¦ 1 ± √5
\{-2,-1,1,2\} ¦ \pm 1, \pm 2 ¦ \pm 1, 2
\{(1,2),(3,4)\} ¦ (3,4), (1,2) ¦ (2,1), (3,4)
(1, -2, 3) ¦ \langle 1,-2,3 \rangle ¦ (1, 3, -2)
(1.5, 2) ¦ y = 2, x = 3/2 ¦ (1.6, 2)
x = 1, y = 2 ¦ (x, y) = (1, 2) ¦ x = 1, y = 3
\begin{pmatrix}1&2\\3&4\end{pmatrix} ¦ [[1, 2], [3, 4]] ¦ [[1, 3], [2, 4]]
\begin{bmatrix}1\\2\end{bmatrix} ¦ (1, 2) ¦ (2, 1)
[[1,0],[0,2]] ¦ \frac12\left[\begin{array}{cc}2&0\\0&4\\\end{array}\right] ¦ [[2,0],[0,4]]
60^\circ ¦ \frac{\pi}{3} ¦ \frac{\pi}{6}
3 ¦ log2(8) ¦ log10(8)
\frac13 ¦ 33\frac{1}{3}\% ¦ 66\frac{2}{3}\%
1-\cos^2 x ¦ sin(x)**2 ¦ \sin x^2
i ¦ -1/i ¦ -i
\{2, 3\} ¦ x = 2 \quad\text{or}\quad x = 3 ¦ 2,\quad 4
35 ¦ \angle CDA = 35^\circ ¦ =36
[[1,2],[3,4]] ¦ [[1,4/2],[3,4]] ¦ [[2,1],[4,3]]
45 ¦ 45\degree. ¦ 54°
30°, 150° ¦ 30, 150 ¦ 30, 120
\frac14 ¦ 25\% ¦ 40%
5\sqrt2 \text{ cm} ¦ \sqrt{50} ¦ 2\sqrt5\,\mathrm{cm}
9\pi ¦ 9π square units ¦ 3\pi \mathrm{~cm}^{2}
""")

UNDECIDED = table(r"""
\frac{x}{2} ¦ 1/2x
\frac{\pi}{2} ¦ 1/2\pi
\sqrt{x} ¦ x^1/2
e^{2x} ¦ e^2x
\sqrt{2x} ¦ √2x
\sin\frac{x}{2} ¦ sin x/2
\frac12 ¦ \sin 30
2 ¦ \log 100
[1, 2] ¦ (1, 2)
10^3 ¦ 1,000
\frac32 ¦ 1,5
\frac32 ¦ x = 1,5
1, 5 ¦ 1,5
(1500, 2) ¦ (1,500, 2)
-2 ¦ 3-5
\frac13 ¦ 0.333
\frac13 ¦ 0.333...
\frac13 ¦ 0.3(3)
\sqrt2 ¦ 1.41
1.41 ¦ \sqrt2
100\pi ¦ 314
20\pi ¦ 62.80
\frac{x}{3} ¦ 0.33x
y = \frac{x}{3} ¦ y - 0.33x = 0
[0, \sqrt2) ¦ [0, 1.414)
(1, \pi) ¦ (1, 3.14)
\frac{2}{7} ¦ 28.6\%
50 ¦ 50\%
120 ¦ 120!
15 ¦ 5!!
5 ¦ 5 m
5 ¦ 5 \text{ million}
5 ¦ not 5
5 ¦ 5 \text{ or more}
5 ¦ 5 or 6
5 ¦ 5 \pm 1
5 ¦ x > 5
5 ¦ 5 6
5 ¦ 5)
5 ¦ \frac{10}{2} }
5 ¦ \frac{10}
5 ¦ 5 \foo
5 ¦ $5 and $6
5 ¦ 2 + 2 = 5
5 ¦ x \approx 5
5 ¦ (b)
1 ¦ g'(1)
1 ¦ 1/0
1 ¦ 0^0
1 ¦ \tan\frac{\pi}{2}
1 ¦ 1 + e^{-2000}
\pi ¦ (1 + 10^{-300})\pi
30 ¦ 0.3 \text{ m}
3 \text{ m} ¦ 300 \text{ cm}
x ¦ \sqrt{x^2}
1000 - x ¦ |x - 1000|
\ln|x| ¦ \ln x
(-1)^n ¦ \cos(n\pi)
\lfloor n/100 \rfloor ¦ \lfloor (n+1)/100 \rfloor
2n+1 ¦ 2k+1
x^2 + C ¦ x^2
y = 2x ¦ f(x) = 2x
x = 2 ¦ x^3 = 8
n > 5 ¦ n \ge 6
(-2, 2) ¦ x^2 < 4
x < 1 \text{ or } x > 3 ¦ x < 1 \text{ and } x > 3
1 < x < 3 ¦ x > 1, x < 3
1 \le x \le 3 ¦ \{1, 2, 3\}
1, 2, 3 ¦ 3, 2, 1
\begin{pmatrix}1\\2\end{pmatrix} ¦ \begin{pmatrix}1&2\end{pmatrix}
-2 ¦ \begin{vmatrix}1&2\\3&4\end{vmatrix}
\text{even} ¦ \text{odd}
2 \text{ or } 3 ¦ 2
9.8 \pm 0.1 ¦ 9.8
x = 1, y = 2 ¦ x = 1 or y = 2
(5, 12) ¦ r = 12, h = 5
2.998e8 ¦ 3 \times 10^8
\frac{x^2}{2} + C ¦ \frac{x^2+1}{2} + C
y = C_1 e^x + C_2 e^{-x} ¦ y = C_2 e^x + C_1 e^{-x}
x^2 + y^2 = C ¦ x^2/2 + y^2/2 = C
k\pi + \frac{\pi}{2} ¦ k\pi - \frac{\pi}{2}
e^x \cos x ¦ \cos x e^x
\sin^2(x+1) ¦ \sin(x+1)^2
\frac{\pi}{3} ¦ 60
60° ¦ 60 cm
3 ¦ [3.7]
-1 ¦ 2 \quad -3
50 ¦ 1/2\%
[1, 2, 3] ¦ [3, 2, 1]
(1, 2, 3, 4) ¦ [[1, 2], [3, 4]]
no ¦ on
1 ¦ __import__('os').getpid()
""")

TOO_MUCH = [
    "9^{9^{9^9}}",
    "9^9^9^9",
    "(10^9)!",
    r"\binom{10^9}{10^8}",
    r"e^{e^{e^{e^{e}}}}",
    r"\sin(10^{2000})",
    "1e999999999",
    "x^{x^{x^x}}",
    "(" * 200 + "1" + ")" * 200,
    r"\sqrt{" * 60 + "2" + "}" * 60,
    "+".join(["tan x"] * 80),
    "√" * 400 + "2",
    "1+" * 500_000 + "1",
]


def likeness(reference, answer, **options):
    return compare_formulas(reference, answer, **options).equality


@pytest.mark.parametrize(("reference", "same", "near_miss"), DECIDED)
def test_an_equal_answer_is_told_from_a_near_miss(reference, same, near_miss):
    assert likeness(reference, same) == EQUAL
    assert likeness(same, reference) == EQUAL
    assert likeness(reference, near_miss) == DIFFERENT


@pytest.mark.parametrize(("reference", "answer"), UNDECIDED)
def test_what_is_ambiguous_or_unread_is_unknown(reference, answer):
    assert likeness(reference, answer) == UNKNOWN


@pytest.mark.parametrize("answer", TOO_MUCH, ids=lambda answer: answer[:20])
def test_too_much_work_is_refused_on_any_thread(answer):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(likeness, "7", answer).result() == UNKNOWN


def test_a_bare_list_is_a_set_when_the_caller_says_so():
    assert likeness("1, 2, 3", "3, 2, 1", any_order=True) == EQUAL
    assert likeness("1, 2, 3", "3, 2, 4", any_order=True) == DIFFERENT


def test_a_reviewer_is_told_how_the_answer_was_read():
    result = compare_formulas(r"\pi", r"$\dfrac{1-\sqrt{5}}{2\pi}$")
    assert (result.canonical, result.reason) == ("(1 - sqrt(5))/(2*pi)", "(1 - sqrt(5))/(2*pi) is not pi")
    result = compare_formulas("2", "about 2")
    assert (result.canonical, result.reason) == (None, "the answer has the word “about”")


@pytest.mark.parametrize(
    "text", [r"\frac12", "√2", "5*pi/6", "x > 6", "(6, 13)", "a - 4b", "ln(12)", "7!", "15x"]
)
def test_notation_looks_like_a_formula(text):
    assert looks_like_formula(text)


@pytest.mark.parametrize(
    "text", ["42", "1,000.50", "$5 and $6", "Paris", "2024-01-02", "12 cm²", "X-ray", "(B)"]
)
def test_plain_values_do_not_look_like_formulas(text):
    assert not looks_like_formula(text)


def test_libraries_are_imported_only_when_needed():
    program = """
import json, sys
from scoring.values.formulas import compare_formulas, looks_like_formula
def loaded(): return sorted({"mpmath", "pylatexenc"} & set(sys.modules))
looks_like_formula("x^2"); first = loaded()
compare_formulas("x^2", "x*x")
print(json.dumps([first, loaded()]))
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout
    assert json.loads(printed) == [[], ["mpmath", "pylatexenc"]]


def random_arithmetic(chance, depth):
    """One expression as LaTeX, as plain text, and as its value."""
    if depth == 0:
        number = chance.randint(1, 12)
        return str(number), str(number), Fraction(number)
    (a, p, x), (b, q, y) = (random_arithmetic(chance, chance.randrange(depth)) for _ in range(2))
    forms = [
        (f"{a}+{b}", f"{p} + {q}", x + y),
        (rf"{a}-\left({b}\right)", f"{p} − ({q})", x - y),
        (rf"({a})\cdot({b})", f"({p})*({q})", x * y),
        (f"({a})^{{2}}", f"({p})²", x**2),
        (rf"\sqrt{{({a})^2}}", f"abs({p})", abs(x)),
    ]
    return chance.choice(forms + ([(rf"\frac{{{a}}}{{{b}}}", f"({p})/({q})", x / y)] if y else []))


def test_random_arithmetic_has_its_value_in_every_notation():
    chance = random.Random(1)
    for _ in range(200):
        latex, plain, value = random_arithmetic(chance, 4)
        assert likeness(latex, plain) == likeness(str(value), latex) == EQUAL, latex
        assert likeness(latex, f"{plain} + 1/7^9") == DIFFERENT, latex


def test_unread_text_beside_an_answer_leaves_it_unknown():
    chance = random.Random(2)
    noise = ["nicht", "未満", "?", r"\text{ at most}", r"\dagger", "@", "…", "perhaps", "#", "не"]
    for reference, *answers in DECIDED:
        for answer in answers:
            wrapped = chance.choice(["{0} {1}", "{1} {0}"]).format(answer, chance.choice(noise))
            assert likeness(reference, wrapped) == UNKNOWN, wrapped


def test_no_splice_of_formulas_raises_or_contradicts_itself():
    chance = random.Random(3)
    texts = [text for row in DECIDED + UNDECIDED for text in row]
    for _ in range(1500):
        first, second, other = chance.choices(texts, k=3)
        spliced = first[: chance.randint(0, len(first))] + second[chance.randint(0, len(second)) :]
        assert {likeness(other, spliced), likeness(spliced, other)} != {EQUAL, DIFFERENT}
        assert likeness(spliced, spliced) != DIFFERENT
