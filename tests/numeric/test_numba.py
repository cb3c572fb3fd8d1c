"""A large job comes out the same whatever is wrong with Numba or its cache."""

import os
import subprocess
import sys

import pytest

LARGE_JOB = """
import marki
print(marki.run("xor", epochs=60_000, engine="numeric").corrections)
"""


def python(code, **environment):
    """The words that a new process prints."""
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env=os.environ | environment, text=True).split()


@pytest.mark.parametrize("error", ["ImportError", "OSError"])
def test_the_plain_rule_runs_where_numba_does_not_load(tmp_path, error):
    (tmp_path / "numba.py").write_text(f"print('tried')\nraise {error}")
    # These sums would overflow the 16-bit weights that only the compiled rule may use.
    code = f"""if True:
        import sys, marki, marki.numeric.arithmetic
        marki.numeric.arithmetic._WORTH_COMPILING = 0
        sys.path.insert(0, {str(tmp_path)!r})
        scenario = marki.Scenario([[100]], [1], rule="forced", rate=1, steps=200)
        result = marki.run(scenario, engine="numeric")
        print(*result.weights[0], *result.steps[-1].sums)
    """
    assert python(code) == ["tried", "200", "20000", str(199 * 10_001)]


def test_a_large_job_runs_with_no_folder_to_cache_in(tmp_path):
    (tmp_path / "file").touch()
    # Numba may look in one place only, and no folder can be made inside a file.
    printed = python(
        LARGE_JOB + "import sys; print('numba' in sys.modules)",
        NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator",
        NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache"),
    )
    assert printed == ["240000", "True"]


@pytest.mark.slow
def test_the_cache_is_used_and_an_empty_file_in_it_is_replaced(tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert python(LARGE_JOB, **cache) == ["240000"]
    assert "loaded" in python(LARGE_JOB, **cache, NUMBA_DEBUG_CACHE="1")
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert python(LARGE_JOB, **cache) == ["240000"]
    assert index.stat().st_size > 0
