from pathlib import PurePosixPath

import pytest

from marki.classroom.grading.owners import Owners
from marki.classroom.setting.student import Student, only

STUDENTS = {
    "12": Student("12", "Ada Lovelace"),
    "123": Student("123", "Müller, José"),
    "0041207": Student("0041207", "Li Wei"),
    "5176644": Student("5176644", "Li Wei"),
    "ab": Student("ab"),
    "AB~2": Student("AB"),
    "ann": Student("ann"),
    "ann.lee@example.edu": Student("ann.lee@example.edu"),
    "a_b": Student("a/b"),
    "p": Student("p", "शर्मा, प्रिया"),
    "s": Student("s", "ใจดี, สมศักดิ์", ["som_s"]),
    "n": Student("n", "2023004 Li Na", ["Participant 7001"]),
}
OWNERS = Owners(STUDENTS)


@pytest.mark.parametrize(
    ("path", "uploader", "named"),
    [
        ("12.xlsx", None, "12"),
        ("123 (1).xlsx", None, "123"),
        ("1234.xlsx", None, None),
        ("homework 12.xlsx", None, None),
        ("Lovelace_12_homework.xlsx", None, "12"),
        ("week3/hw_0041207_final.csv", None, "0041207"),
        ("hw 41207.csv", None, "0041207"),
        ("hw 10041207.csv", None, None),
        ("0041207 and 5176644.csv", None, None),
        ("0041207/5176644.csv", None, "0041207"),
        ("12/work.csv", None, None),
        ("AB.csv", None, "AB~2"),
        ("AB~2.csv", None, "AB~2"),
        ("Ab.csv", None, None),
        ("a_b.csv", None, "a_b"),
        ("hw Ann.Lee@example.edu.csv", None, "ann.lee@example.edu"),
        ("annual.csv", None, None),
        ("Ada Lovelace_5176644_assignsubmission_file_/x.xlsx", "12", None),
        ("course/Jose Muller_12_assignsubmission_file/12.xlsx", "123", "12"),
        ("Li Wei_5176644_assignsubmission_file_0041207.xlsx", None, "0041207"),
        ("Participant_123_assignsubmission_onlinetext_/onlinetext.html", None, None),
        ("lovelaceada_LATE_123_5176644_work-1.xlsx", "12", None),
        ("müllerjosé_12_456_0041207-1.xlsx", "123", "0041207"),
        ("weili_5176644_text.html", None, None),
        ("LATE_anon_a1B2c_5176644_123-2.xlsx", None, "123"),
        ("शर्माप्रिया_52_9035_scan.pdf", "p", None),
        ("ใจดีสมศักดิ์_53_9036_hw.md", "s", None),
        ("2023004lina_54_9037_scan.pdf", "n", None),
        ("0041207_2026_10_scan.pdf", None, "0041207"),
        ("2023004 Li Na_8001_assignsubmission_file/a.csv", "n", None),  # another week's number
        ("Participant_7001_assignsubmission_file/a.csv", "n", None),
        ("Week 3_ann_attempt_2026-10-02-09-00-00_hw.md", "ann", None),
        ("week_12_som_s_attempt_2026-10-02-09-00-00_hw.md", "s", None),
    ],
)
def test_a_path_names_its_owner_and_nobody_by_chance(path, uploader, named):
    clues = OWNERS.clues(PurePosixPath(path))
    assert (only(clues.uploaders), clues.named) == (uploader, named)


def test_the_systems_own_numbers_tell_namesakes_apart():
    owners = Owners({"a": Student("a", "Li Wei", ["51", "7"]), "b": Student("b", "Li Wei", ["52"])})
    paths = ("weili_52_1_x.csv", "Li Wei_7_assignsubmission_file_/x.csv", "weili_53_51_x.csv")
    uploaders = [owners.clues(PurePosixPath(path)).uploaders for path in paths]
    assert uploaders == [{"b"}, {"a"}, {"a", "b"}]


@pytest.mark.parametrize(
    ("cells", "stem"),
    [
        (["Student id", "", "0041207", ""], "0041207"),
        (["Student id", "41207"], "0041207"),
        (["Name: Ada", "**Student ID:** 12"], "12"),
        (["Student id: 123, group 12"], "123"),
        (["Student", "id:", "123"], "123"),
        (["Name: Ada Lovelace, student number 12"], "12"),
        (["Student id: a/b"], "a_b"),
        (["Student id: 1234"], None),
        (["identity 12"], None),
        (["valid 12"], None),
        (["12", "123"], None),
    ],
)
def test_finds_the_id_inside_only_after_its_label(cells, stem):
    assert OWNERS.inside([["Homework"], cells]) == stem
