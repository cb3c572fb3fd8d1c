"""The bundled catalogues are whole and current, and a user's own can do no harm."""

import random
import subprocess
import sys
from gettext import c2py

import pytest

from marki.cli.template import template
from marki.errors import InputError
from marki.language import ENGLISH, Languages, _, message_key, ngettext
from marki.language.lines import cells, unbreakable
from marki.language.offer import BUNDLED, FOLDER, bundled, offer
from marki.language.po_file import (
    as_forms,
    fields,
    new_catalogue,
    read_catalogue,
    read_language,
    write_catalogue,
)
from marki.report.names import class_name, scenario_title
from marki.report.verdicts import headline
from marki.results.run import Run
from marki.runs.setup import set_up

HEADER = """msgid ""
msgstr ""
"Language: fr\\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\\n"

"""
RECORD = 'msgid "Record {number}"\n'
KNOBS = 'msgid "{number:,} knob"\nmsgid_plural "{number:,} knobs"\n'


@pytest.fixture(scope="module")
def messages():
    return {message_key(as_forms(m.id)[0], m.context): m for m in template() if m.id}


@pytest.fixture
def po(tmp_path):
    def written(body, header=HEADER):
        (path := tmp_path / "fr.po").write_text(header + body, "utf-8")
        return path

    return written


@pytest.mark.parametrize("code", BUNDLED[1:])
def test_a_bundled_catalogue_has_every_message_and_no_other(code, messages):
    """If this fails, run `marki translate` on the file, and fill in what it adds."""
    catalogue = read_catalogue(FOLDER / f"{code}.po")
    assert sorted(messages.keys() - bundled(code).messages.keys()) == []
    assert {(m.context, m.id) for m in catalogue if m.id} == {
        (m.context, m.id) for m in messages.values()
    }
    assert bundled(code).model_translated
    assert "Model-translated" in catalogue.header_comment


def test_every_message_has_plain_named_fields_alike_in_all_its_forms(messages):
    assert len(messages) > 500
    for message in messages.values():
        singular, *others = map(fields, as_forms(message.id))
        assert all(other == singular for other in others), message.id
        assert all(each[1:-1].removesuffix(":,").isidentifier() for each in singular), message.id


@pytest.mark.parametrize(
    ("number", "ending"),
    [(1, "коррекцию"), (3, "коррекции"), (5, "коррекций"), (12, "коррекций"), (21, "коррекцию")],
)
def test_russian_has_three_plural_forms(number, ending):
    english = "Settled after {number:,} correction"
    with offer(["ru"]).speaking():
        assert ngettext(english, english + "s", number).endswith(ending)


def test_only_a_panel_that_is_being_run_speaks_its_language():
    run, german, russian = Run(set_up("or")), offer(["de"]), offer(["ru"])
    with german.speaking():
        assert headline(run.problem, run.state) == "Konvergiert nach 3 Korrekturen"
        with russian.speaking():
            assert _("Help") == "Справка"
        german.choose("zh")
        assert _("Help") == "帮助"
    assert headline(run.problem, run.state) == "Settled after 3 corrections"


def test_a_bundled_scenarios_names_are_translated_and_a_users_are_not(tmp_path):
    (table := tmp_path / "Help.csv").write_text("x,side\n1,left\n2,right\n")
    own, ours = set_up(str(table)).problem, set_up("spontaneous").problem
    with offer(["de"]).speaking():
        assert (scenario_title(ours.scenario), class_name(ours, [1])) == (
            "Lernen ohne Lehrer",
            "rechts",
        )
        assert (scenario_title(own.scenario), class_name(own, [1])) == ("Help.csv", "right")


def test_english_starts_without_babel():
    script = """
import sys
from marki.cli.panel_options import languages_for
assert languages_for(()).current.code == languages_for(("en",)).current.code == "en"
assert not {"babel", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("choices", "captioned", "first", "offered"),
    [
        ([], [], "en", "en de ru zh"),
        (["DE"], [], "de", "en de ru zh"),
        (["zh", "en"], [], "zh", "zh en"),
        ([], ["de", "en"], "en", "de en"),
        ([], ["fr", "de"], "fr", "fr de"),
        (["fr"], ["en", "fr"], "fr", "en fr"),
        (["ru"], ["en", "de"], "ru", "en de ru"),
        ([], ["fr"], "fr", "en de ru zh fr"),
    ],
)
def test_the_offer_follows_the_choices_and_the_tour(choices, captioned, first, offered):
    made = offer(choices, captioned=captioned)
    for languages in (made, made.copy(), Languages.unpacked(made.packed())):
        assert [each.code for each in languages.offered] == offered.split()
        assert languages.current.code == first
        assert languages.current in languages.offered
        assert {each.name for each in languages.offered if each.code == "fr"} <= {"Français"}


def test_a_language_with_no_font_is_refused_if_chosen_and_otherwise_not_offered():
    def lacking(letters):
        return "".join(letter for letter in letters if letter in "中文")

    with pytest.raises(InputError, match=r"has 中 \(U\+4E2D\).*fonts-noto-cjk"):
        offer(["zh"], lacking)
    assert [each.code for each in offer(["de"], lacking).offered] == ["en", "de", "ru"]
    alone = offer(["zh", "zh"])
    alone.withdraw("zh")
    assert alone.offered == (alone.current,) == (ENGLISH,)


def test_what_a_users_file_lacks_stays_in_english(po):
    body = f'{RECORD}msgstr "Exemple {{number}}"\n\n#, fuzzy\nmsgid "Help"\nmsgstr "Aïe"\n\n'
    body += f'msgid "Menu"\nmsgstr ""\n\n{KNOBS}msgstr[0] "un bouton"\nmsgstr[1] "{{number}} b."\n'
    languages = offer([str(po(body))])
    assert [each.code for each in languages.offered] == [*BUNDLED, "fr"]
    assert (languages.current.name, languages.current.model_translated) == ("Français", False)
    with languages.speaking():
        assert list(map(_, ("Record {number}", "Help", "Menu", "Quit", ""))) == [
            *("Exemple {number}", "Help", "Menu", "Quit", "")
        ]
        assert ngettext("{number:,} knob", "{number:,} knobs", 0) == "un bouton"


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        (RECORD + 'msgstr "Exemple"', 6, "lacks {number}"),
        (RECORD + 'msgstr "{numéro}"', 6, "{numéro}"),
        (RECORD + 'msgstr "{number} {number.real}"', 6, "{number.real}"),
        (RECORD + 'msgstr "{number} {number[0]}"', 6, "{number[0]}"),
        (RECORD + 'msgstr "{number!r}"', 6, "{number!r}"),
        (RECORD + 'msgstr "{number:99999999}"', 6, "{number:9"),
        (RECORD + 'msgstr "{number:,}"', 6, "{number:,}"),
        (RECORD + 'msgstr "{number} {}"', 6, "'{}'"),
        (RECORD + 'msgstr "{number} }"', 6, "brace"),
        (RECORD + 'msgstr "{number}\\n"', 6, "one line"),
        (RECORD + 'msgstr "{number}' + 1000 * "x" + '"', 6, "1,000 characters"),
        (RECORD + 'msgid_plural "{x}"\nmsgstr[0] "{x}"\nmsgstr[1] "{x}"', 6, "'{x}'"),
        (RECORD + 'msgstr "{number}', 7, "between two"),
        (RECORD + 'msgstr "a "b" {number}"', 7, "between two"),
        (RECORD + 'mgstr "{number}"', 7, "not a line"),
        (RECORD + '\nmsgid "Help"\nmsgstr "Aide"', 6, "missing msgstr"),
        (KNOBS + 'msgstr[0] "un"\nmsgstr[1] ""', 6, "blank"),
        (KNOBS + 'msgstr[0] "un"', 6, "needs 2 forms"),
        (KNOBS + 'msgstr[0] "un"\nmsgstr[2] "trois"', 6, "more translations"),
        ('msgid "Help"\nmsgstr "Aide"\n\nmsgid "Help"\nmsgstr "Secours"', 9, "twice"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(po, body, line, words):
    with pytest.raises(InputError, match=rf"fr\.po, line {line}:") as refusal:
        read_language(po(body))
    assert words in str(refusal.value)


@pytest.mark.parametrize("rule", ["2; plural=n", "2; plural=n/0", "2; plural=x", "99; plural=0"])
def test_a_faulty_plural_rule_is_refused(po, rule):
    with pytest.raises(InputError, match="line 4"):
        read_language(po("", HEADER.replace("2; plural=(n > 1)", rule)))


def test_a_plural_rule_that_fails_only_for_large_numbers_gives_english(po):
    path = po(KNOBS + 'msgstr[0] "a"\nmsgstr[1] "b"', HEADER.replace("(n > 1)", "n/500"))
    with offer([str(path)]).speaking():
        assert [ngettext("{number:,} knob", "knobs", n) for n in (1, 500, 1000)] == [*"ab", "knobs"]


def test_a_damaged_file_is_refused_or_formats_as_the_english_does(po):
    sound = (FOLDER / "ru.po").read_text("utf-8").split("\n\n")
    text = "\n\n".join([sound[0], *[entry for entry in sound[1:] if "{number" in entry][:6]])
    rng, read = random.Random(0), 0
    for _round in range(150):
        at = rng.randrange(len(text))
        damage = rng.choice(["", '"', "{", "}", "\n", "\\", ";", "9", "[", ":", "#", "="])
        try:
            language = read_language(po(text[:at] + damage + text[at + rng.randrange(4) :], ""))
        except InputError:
            continue
        read += 1
        for key in language.messages:
            names = {each.strip("{:,}"): 7 for each in fields(key)}
            assert all((language.translate(key, n) or key).format(**names) for n in (1, 2, 5))
    assert 20 < read < 130


def test_the_template_is_filled_in_used_and_brought_up_to_date(cli, tmp_path):
    assert "with 0 of its" in cli("translate", "pl.po").err
    path = tmp_path / "pl.po"
    text = path.read_text("utf-8")
    assert "nplurals=3" in text
    text = text.replace('msgid "Help"\nmsgstr ""', 'msgid "Help"\nmsgstr "Pomoc"')
    path.write_text(
        text.replace('msgid "Quit"\nmsgstr ""', 'msgid "Gone"\nmsgstr "Stare"'), "utf-8"
    )
    assert "with 1 of its" in cli("translate", "pl.po").err
    text = path.read_text("utf-8")
    assert all(kept in text for kept in ('"Pomoc"', '#~ msgstr "Stare"', 'msgid "Quit"'))
    assert cli("record", "or", "or.png", "--size", "320x180", "--language", "pl.po").status == 0

    path.write_text(broken := text.replace('"Pomoc"', '"Pomoc'), "utf-8")
    for command in (("translate", "pl.po"), ("record", "or", "or.png", "--language", "pl.po")):
        outcome = cli(*command)
        assert (outcome.status, "pl.po, line " in outcome.err) == (2, True)
    assert path.read_text("utf-8") == broken
    assert "Choose from en, de, ru, zh" in cli("record", "or", "or.png", "--language", "fr").err


def test_lines_break_at_spaces_and_between_chinese_characters():
    assert unbreakable(" two  words ") == ["two", " words"]
    assert unbreakable("卡片（左）对了。用 0.5 倍") == [
        *"卡片",
        "（左）",
        "对",
        "了。",
        "用",
        " 0.5",
        " 倍",
    ]
    assert [cells(text) for text in ("w after", "вых", "新的 w")] == [7, 3, 6]


@pytest.mark.parametrize(
    ("code", "forms"), [("fr", [0, 0, 1, 1]), ("es", [1, 0, 1, 1]), ("pl", [2, 0, 1, 2])]
)
def test_a_new_file_has_the_plural_forms_that_translators_use(tmp_path, code, forms):
    write_catalogue(path := tmp_path / "new.po", new_catalogue(code))
    catalogue = read_catalogue(path)
    assert catalogue.num_plurals == max(forms) + 1
    assert list(map(c2py(catalogue.plural_expr), (0, 1, 2, 10**6))) == forms
