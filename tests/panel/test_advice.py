"""A table that the panel refuses gets advice that needs no command line."""

import pygame
import pytest
from fitting import frames
from operating import Operator

SCHOOL = "class,hours,passed\n7A,1,no\n7B,9,yes\n7A,8,yes\n7B,2,no\n7C,7,yes\n7C,3,no\n"
GAP = "hours,sleep,result\n2,5,fail\n8,,pass\n1,8,fail\n7,6,pass\n"
AMOUNTS = "a,b,c\n2,5,1\n8,3,2.5\n1,2,7.1\n4,4,3.3\n"


def dropped(tmp_path, text):
    (path := tmp_path / "school.csv").write_text(text)
    (user := Operator()).send(pygame.DROPFILE, file=str(path))
    return user


@pytest.mark.parametrize("text", [SCHOOL, GAP, AMOUNTS])
def test_a_refusal_with_choices_ends_with_a_way_out_in_every_window(tmp_path, text):
    user = dropped(tmp_path, text)
    assert "Here, edit the table" in user.panel.remark
    for size, screen, _calls in frames(user):
        assert any(line.endswith("want.") for line, _box in screen.written), size


def test_the_way_out_works(tmp_path):
    user = dropped(tmp_path, SCHOOL.replace("passed", "target"))
    assert [label.text for label in user.panel.problem.classes.labels[0]] == ["no", "yes"]


def test_a_refusal_without_choices_gains_nothing(tmp_path):
    remark = dropped(tmp_path, "").panel.remark
    assert "school.csv" in remark
    assert "edit the table" not in remark
