"""Plant copies among real students' attempts, and count those that the class page would list.

    python benchmarks/copies.py PATH_TO_THE_UNPACKED_data [--tuning]

The attempts are from https://github.com/githubhuyang/refactory (Hu et al., ASE 2019), questions 1
and 3. They are split in two. The constants were chosen on the half that --tuning measures.
"""

import ast
import contextlib
import difflib
import functools
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from gradkit.load.work import decode_code
from gradkit.teacher.likeness.pairs import Likeness
from refactory import QUESTIONS, write_kit

WORDS = "idx pos val cur res out item elem num tmp acc k n j t ans result value position data"
STUDENTS = 10_000  # in each row, over all its classes
WRONG_SHARE = 0.2
CLASSES = [(10, 0, True), (30, 0, True), (100, 0, True)]  # size, wrong attempts, thinned
CLASSES += [(100, WRONG_SHARE, True), (100, WRONG_SHARE, False)]
LONG, ALIKE = 55, 0.8  # tokens, and the share of them that match


@functools.cache
def attempts(question, label, half):
    """The data does not say who wrote what, and most right attempts are in it twice or more.

    So the same code counts once, unless it has no comments and is there over four times, which
    takes several people. A student's other versions remain, and count against the method.
    """
    same = defaultdict(list)
    for path in sorted((question / "code" / label).glob("*.py")):
        text = decode_code(path.read_bytes())
        same[re.sub(r'(?s)""".*?"""|\bpass\b|\s', "", text)].append(text)
    texts = []
    for code, alike in same.items():
        texts += alike[::2] if len(alike) > 4 and "#" not in code else alike[-1:]
    random.Random(0).shuffle(texts)
    return texts[half::2]


def tokens_of(text):
    return re.findall(r"\w+|\S", re.sub(r'(?s)""".*?"""', "", text))


def thinned(texts):
    """Without a long attempt that is much like an earlier one, as one student's versions are."""
    kept = {}
    for at, text in enumerate(texts):
        tokens = tokens_of(text)
        matchers = (difflib.SequenceMatcher(None, tokens, one, False) for one in kept.values())
        is_long = len(tokens) > LONG
        if not (is_long and any(m.quick_ratio() > ALIKE and m.ratio() > ALIKE for m in matchers)):
            kept[at] = tokens
    return [texts[at] for at in kept]


def renamed(text, rng):
    nodes = [*ast.walk(ast.parse(text))]
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    free = [word for word in WORDS.split() if word not in own]
    new = dict(zip(sorted(own), rng.sample(free, len(free)), strict=False))
    return re.sub(r"(?<![.\w])\w+", lambda word: new.get(word[0], word[0]), text)


def disguised(text, rng):
    """Renamed, laid out anew without its comments, and with one idle statement added."""
    tree = ast.parse(renamed(text, rng))
    function = next(one for one in ast.walk(tree) if isinstance(one, ast.FunctionDef))
    idle = ast.parse(rng.choice(["unused = 0", "done = False", "note = None"])).body
    function.body.insert(rng.randrange(len(function.body)), idle[0])
    return ast.unparse(tree)


DISGUISES = {"as it is": lambda text, rng: text, "renamed": renamed, "disguised": disguised}


def a_class(pools, size, wrong_share, rng):
    """Each student has a different attempt at each question, and a tenth of them are copied.

    Returns each student's work, and each planted pair's disguise.
    """
    wrong = round(size * wrong_share)
    columns = {
        name: rng.sample(rng.sample(right, size - wrong) + rng.sample(others, wrong), size)
        for name, (right, others) in pools.items()
    }
    work = {f"s{at}": {name: columns[name][at] for name in pools} for at in range(size)}
    copies = {(one, f"{one}c"): rng.choice([*DISGUISES]) for one in rng.sample([*work], size // 10)}
    for (source, copier), kind in copies.items():
        work[copier] = {name: DISGUISES[kind](text, rng) for name, text in work[source].items()}
    return work, copies


def pairs_in(work, solution):
    likeness = Likeness(solution, [text.partition("\n")[0] for text in solution.values()])
    for student, code in work.items():
        likeness.add(student, code)
    return {tuple(sorted(pair.students)) for pair in likeness.pairs()}


def shares_listed(pools, solution, size, wrong_share):
    """The share of each kind of copy that is found, and of the other students that is listed."""
    found, planted, rng = Counter(), Counter(), random.Random(size)
    for _ in range(STUDENTS // size):
        work, copies = a_class(pools, size, wrong_share, rng)
        listed = pairs_in(work, solution)
        for pair, kind in copies.items():
            is_long = len(tokens_of("".join(work[pair[0]].values()))) > LONG
            kinds = [kind, *["long"] * (is_long and kind != "disguised")]
            planted.update(kinds)
            found.update(kinds * (pair in listed))
        others = {*work} - {student for pair in copies for student in pair}
        planted["others"] += len(others)
        found["others"] += len(others & {student for pair in listed for student in pair})
    return [found[kind] / planted[kind] for kind in (*DISGUISES, "long", "others")]


@functools.cache
def pool(question, half, thin):
    """The right attempts, and the wrong ones."""
    right, wrong = (attempts(question, label, half) for label in ("correct", "wrong"))
    kept = thinned(right + wrong) if thin else right + wrong
    return [text for text in kept if text in right], [text for text in kept if text not in right]


def material(data, names, half, thin=True):
    pools = {name: pool(data / name, half, thin) for name in names}
    solutions = {name: next((data / name / "code/reference").glob("*.py")) for name in names}
    return pools, {name: path.read_text() for name, path in solutions.items()}


def time_the_command(data, half):
    """One class through `gradkit grade`, beside the search alone for larger and larger ones."""
    (pools, solution), rng = material(data, QUESTIONS, half), random.Random(0)
    work, copies = a_class(pools, 100, WRONG_SHARE, rng)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in QUESTIONS:
            write_kit(data / name, Path("kit"), name)
            for student, code in work.items():
                Path("class", student).mkdir(parents=True, exist_ok=True)
                Path("class", student, f"{name}.py").write_text(code[name], "utf-8")
        start = time.perf_counter()
        words = [sys.executable, "-m", "gradkit", "grade", "class", "--kit", "kit", "--out", "out"]
        subprocess.run(words, capture_output=True, check=False)
        seconds, page = time.perf_counter() - start, Path("out/class.html").read_text("utf-8")
    listed = {*re.findall(r">(\w+)</a> and (?:<a [^>]*>)?(\w+)", page)}
    print(f"gradkit grade, {len(work)} students: {seconds:.1f} s. It lists {len(listed)} pairs,")
    print(f"among them {len(listed & {*copies})} of the {len(copies)} planted.")
    for size in (len(work), 1000, 10_000):
        drawn = ({name: rng.choice(pools[name][0]) for name in pools} for _ in range(size))
        large, start = {f"s{at}": code for at, code in enumerate(drawn)}, time.process_time()
        pairs_in(large, solution)
        print(f"The search alone, {size} students: {time.process_time() - start:.2f} s of CPU")


def main(data, half):
    print("Questions | Class | Wrong | Thinned |", " | ".join(DISGUISES), "| long | others listed")
    for names in (QUESTIONS, QUESTIONS[:1], QUESTIONS[1:]):
        for size, wrong_share, thin in CLASSES:
            shares = shares_listed(*material(data, names, half, thin), size, wrong_share)
            cells = [" and ".join(name[-1] for name in names), size, f"{wrong_share:.0%}", thin]
            print(*cells, *(f"{share:.1%}" for share in shares), sep=" | ")
    time_the_command(data, half)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), half=0 if "--tuning" in sys.argv else 1)
