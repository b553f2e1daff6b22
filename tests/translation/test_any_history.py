"""Over any run of edits, no translation is lost, and none that is stale is built as current."""

import os
import shutil

import polib
from helpers.production import NEVER, PO, built, entries, fill_sheet, translate, write_story
from helpers.project import READS_ALL, line
from hypothesis import given, settings
from hypothesis import strategies as st

TEXTS = ["Go.", "Go now.", "Stay, {player}.", 'Say "no".\nTwice.']  # few, so that lines share them and return to them
STEPS = "reword reword rename remove restore kill update update type send receive cross replace".split()


class History:
    """Takes each step through the command line, and keeps its own account of what must then hold."""

    def __init__(self, desk):
        self.desk = desk
        self.lines = [{"id": f"l{n}", "text": TEXTS[n], "state": "live", "words": None} for n in range(3)]
        self.made_for = {}  # each translation ever given: the line, and the English that the translator saw
        self.away = {}  # by id: the same, for a sheet that has been sent
        self.write()
        self.update()
        for each in self.lines:
            self.type(each, 0)

    def write(self):
        there = (each for each in self.lines if each["state"] != "removed")
        lines = [line(each["id"], text=each["text"], **(NEVER if each["state"] == "dead" else {})) for each in there]
        write_story(self.desk, line("filler"), *lines)

    def words_for(self, one, english):
        one["words"] = f"Nr. {len(self.made_for)}: {english}"
        self.made_for[one["words"]] = one, english
        return one["words"]

    def change(self, one, **values):
        one.update(values)
        self.write()

    def reword(self, one, n):
        self.change(one, text=TEXTS[n])

    def remove(self, one, n):
        self.change(one, state="removed")

    def restore(self, one, n):
        self.change(one, state="live")

    def kill(self, one, n):
        self.change(one, state="dead")

    def rename(self, one, n):
        """Among the new ids are those of removed lines, which then come back under the old one."""
        holder = next((each for each in self.lines if each["id"] == f"l{n}"), None)
        if one["state"] != "removed" and (not holder or holder["state"] == "removed"):
            assert self.desk.sr("rename", one["id"], f"l{n}").code == 0
            if holder:
                holder["id"] = one["id"]
            one["id"], self.away = f"l{n}", {}

    def update(self, one=None, n=0):
        assert self.desk.sr("translate", "de").code == 0

    def type(self, one, n):
        """The translator sees the English that is in the file, which may be old."""
        entry = entries(self.desk).get(one["id"])
        if entry and not entry.obsolete:
            translate(self.desk, **{one["id"]: self.words_for(one, entry.msgid)})

    def send(self, one, n):
        assert self.desk.sr("export", "--language", "de", "-o", "s.csv").code == 0
        self.away = {each["id"]: each["text"] for each in self.lines if each["state"] == "live"}

    def receive(self, one, n):
        if one["id"] in self.away and one["state"] != "removed":
            fill_sheet(self.desk, **{one["id"]: self.words_for(one, self.away[one["id"]])})
            assert self.desk.sr("import", "s.csv", "--prefer", "sheet").code == 0
            self.away = {}

    def cross(self, one, n):
        """The line is reworded while its sheet is away."""
        self.send(one, n)
        self.reword(one, n)
        self.receive(one, n)

    def replace(self, one, n):
        """Another line is removed, and this one takes its id."""
        other = self.lines[n % 3]
        if other is not one:
            self.remove(other, n)
            self.rename(one, int(other["id"][1:]))

    def check(self):
        in_file = {each.msgstr for each in polib.pofile(str(self.desk.root / PO))}
        assert {each["words"] for each in self.lines} <= in_file
        strings = built(self.desk)
        for name, words in strings.items():
            one, english = self.made_for[words]
            assert (one["id"], one["text"], one["words"]) == (name, english, words)
        return strings


def test_no_translation_is_lost_and_none_that_is_stale_is_built(desk):
    desk.write("sr.yaml", READS_ALL + "rules: {impossible-gate: warning}")

    @settings(max_examples=14 * int(os.environ.get("SR_FUZZ", "1")))  # benchmarks/conformance.py asks for more
    @given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 2), st.integers(0, 3)), min_size=6, max_size=14))
    def run(steps):
        shutil.rmtree(desk.root / "translations", ignore_errors=True)
        history = History(desk)
        for step, which, number in steps:
            getattr(history, step)(history.lines[which], number)
            history.check()
        # With each line back, and in the English that was last translated, every translation is current again.
        for each in history.lines:
            history.change(each, state="live", text=history.made_for[each["words"]][1])
        history.update()
        assert history.check() == {each["id"]: each["words"] for each in history.lines}
        assert not desk.json("translate", "de")["written"]

    run()
