import os
import random
import warnings

import openpyxl
import pytest
from mangling import mangled

from marki import InputError, InputWarning, limits
from marki.classroom.setting.class_list import ClassList
from marki.classroom.setting.roster import read_roster
from marki.classroom.setting.student import Student

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,"Quiz 1, part 2 (201)",Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lovelace, Ada",51,007,ada,A,9.00,90
"Turing, Alan",52,12,alan,A,,
"Student, Test",99,,0a1b2c3d,A,,
"""
MOODLE = """\ufeff"First name","Last name","ID number","Email address",Groups
Ada,Lovelace,007,ada@example.edu,"A, B"
Alan,Turing,12,alan@example.edu,
"""
ROUNDS = int(os.environ.get("MARKI_FUZZ", 150))
TWO = [("007", "Ada Lovelace"), ("12", "Alan Turing")]


def students_of(path, **columns):
    return read_roster(ClassList(path), {}, **columns)


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8", **columns):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return students_of(tmp_path / "roster.csv", **columns)

    return from_text


def test_canvas_gives_the_schools_id_and_keeps_its_own_number(read):
    ada, alan = read(CANVAS)
    assert (ada[:2], alan[:2]) == (("007", "Lovelace, Ada"), ("12", "Turing, Alan"))
    assert alan.aliases == ["52", "alan"]


def test_moodles_grading_worksheet_gives_addresses_and_its_own_numbers(read):
    text = 'Identifier,"Full name","Email address",Status\nParticipant 31,Ada L,ada@example.edu,No'
    (ada,) = read(text)
    assert (*ada[:2], ada.aliases[0]) == ("ada@example.edu", "Ada L", "Participant 31")


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (
            "Vorname,Nachname,ID-Nummer,E-Mail-Adresse\nAda,Lovelace,0041207,ada@example.edu",
            [{"id_column": "ID-Nummer"}],
        ),
        (
            "ID,Vollständiger Name,Matrikelnummer\nTeilnehmer/in7001,Ada Lovelace,0041207",
            [{"id_column": "Matrikelnummer"}, {"name_column": "Vollständiger Name"}],
        ),
        (
            "ID,Vollständiger Name,ID-Nummer\nTeilnehmer/in7001,Ada Lovelace,0041207",
            [{"id_column": "ID-Nummer"}, {"name_column": "Vollständiger Name"}],
        ),
        (
            "Groupe A\nPrénom;Nom;Numéro\nAda;Lovelace;0041207",
            [{"id_column": "Numéro"}, {"name_column": "Prénom,Nom"}],
        ),
        (
            "OrgDefinedId,Username,Last Name,First Name,End\n#0041207,#alovelace,Lovelace,Ada,#",
            [{"id_column": "OrgDefinedId"}],
        ),
        ("id,id,name\n1,0041207,Ada Lovelace", [{"id_column": "2"}]),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else "",
)
def test_asks_where_the_columns_are_not_certain(read, text, answers):
    given = {}
    for answer in answers:
        with pytest.raises(InputError, match="Which column") as question:
            read(text, **given)
        assert answer in question.value.choices
        given |= answer
    assert [student[:2] for student in read(text, **given)] == [("0041207", "Ada Lovelace")]


def test_a_column_is_given_by_number_or_left_out_and_a_wrong_one_is_asked_about(read):
    text = "Code,Tutor\n7,Ada"
    assert read(text, id_column="1", name_column="none")[0][:2] == ("7", "")
    with pytest.raises(InputError, match="'Cod'") as question:
        read(text, id_column="Cod")
    assert question.value.choices == [{"id_column": "Code"}, {"id_column": "Tutor"}]
    with pytest.raises(InputError, match="no headings"):
        read("0041207,Ada\n0041311,Alan", id_column="1", name_column="2")


@pytest.mark.parametrize(
    "text",
    [
        MOODLE,
        "id,name\n007,Ada Lovelace\n12,Alan Turing",
        "Name;Student_ID\r\nAda Lovelace;007\r\n\r\n;\r\nAlan Turing;12\r\n",
        "Neural networks, spring\n\nSTUDENT NO.\tFull Name\n007\tAda  Lovelace\n12\tAlan Turing",
        'The "A group\nID,,\nid, name, email\n="007", Ada Lovelace,\n12.0,"Alan\nTuring",',
        "```\n| id | name |\n|---|---|\n| 007 | Ada Lovelace |\n| 12 | Alan Turing |\n```",
        "id,name\n'007,Ada Lovelace\nid,name\n\u200b12\u00a0,Alan Turing\nTotal,2\n\n2 students",
        "Vorname;Nachname;Matrikelnummer\nAda;Lovelace;007\nAlan;Turing;12\nAda;Lovelace;007",
    ],
)
def test_reads_a_roster_as_it_was_saved(read, text):
    assert [student[:2] for student in read(text)] == TWO


def test_reads_one_column_and_other_encodings(read):
    assert [s.id for s in read("id\na@example.edu\nA@example.edu\n")] == [
        "a@example.edu",
        "A@example.edu",
    ]
    assert read("id\tname\n1\tЖанна\n", "utf-16") == [Student("1", "Жанна", [])]


def test_a_workbooks_numbers_are_whole_ids(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Class list"], [], ["Name", "ID"], ["Ada", "007"], ["Alan", 202312345678]):
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert students_of(tmp_path / "roster.xlsx") == [
        Student("007", "Ada", []),
        Student("202312345678", "Alan", []),
    ]


def test_an_address_stands_in_for_an_empty_id_with_a_warning(read):
    with pytest.warns(InputWarning, match="alan@example.edu"):
        assert [s.id for s in read(MOODLE.replace(",12,", ",,"))] == ["007", "alan@example.edu"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,mark\nAda,1", "Which column"),
        ("", "no students"),
        ("id,name\n", "no students"),
        ("id,name\n1,Ada\n1,Alan", "line 3: 'Alan' has the id '1', and so has 'Ada' on line 2"),
        ("title\nid,name\n1,Ada\n,Alan Turing", "line 4: 'Alan Turing' has no id"),
        ("id,name\n1,Ada\n,Juan Carlos de la Cruz", "line 3: 'Juan Carlos de la Cruz' has no id"),
        ("id\n2.02312E+11", "line 2: a spreadsheet has rounded"),
        ('id,name\n1,"Ada\n2,Alan\n3,"Grace"', "line 2: a cell runs on"),
        ("id\n" + "\n" * (limits.ROSTER_LINES - 1) + "1", "lines in .*: 20,001"),
        ("id\n" + "x" * (limits.ID_CHARACTERS + 1), "The limit is 100"),
        ("id\n" + "\n".join(map(str, range(limits.STUDENTS + 1))), "students in .*: 2,001"),
    ],
    ids=lambda text: text[:20],
)
def test_refuses_what_would_lose_or_confuse_a_student(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_mangled_roster_gives_distinct_students_or_a_clear_error(tmp_path):
    rng, path, outcomes = random.Random(1), tmp_path / "roster.csv", set()
    for _ in range(ROUNDS):
        path.write_bytes(mangled(rng.choice([CANVAS, MOODLE]).encode(), rng))
        try:
            with warnings.catch_warnings(action="ignore", category=InputWarning):
                ids = [student.id for student in students_of(path)]
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert len(set(ids)) == len(ids) > 0
            assert all(text and text.isprintable() for text in ids)
    assert outcomes == {"read", "refused"}
