"""The `marki` command. Each subcommand is a module here, imported only when it is called."""

import atexit
import codecs
import gc
import io
import os
import sys
import warnings
from importlib import import_module

import click

from marki.cli import questions
from marki.cli.output import notice
from marki.cli.signals import raising_terminated
from marki.errors import InputError, InputWarning, exit_status, quote, suggest
from marki.report import escaping
from marki.report.options import with_options

COMMANDS = (
    "watch",
    "run",
    "verify",
    "list",
    "show",
    "record",
    "page",
    "translate",
    "analyze",
    "predict",
    "sweep",
    "check",
    "quiz",
    "grade",
)


class Commands(click.Group):
    """The subcommands. Each is the `command` of the module with its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Their names, in the order of the help."""
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        """Import one. An unknown name raises a `UsageError` that offers the nearest."""
        if cmd_name not in COMMANDS:
            hint = suggest(cmd_name, COMMANDS) + f" To run a scenario: marki run {cmd_name}"
            raise click.UsageError(f"No such command {quote(cmd_name)}. {hint}", ctx)
        command: click.Command = import_module(f"marki.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        """Run the chosen one. A signal or a closed pipe exits with the shell's usual status."""
        # click would exit with 1 for these, which here means that a difference was found.
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as interruption:
            sys.exit(exit_status(interruption))
        except BrokenPipeError:
            _drop_output()
            sys.exit(141)


@click.group(
    cls=Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="marki")
@click.pass_context
def marki(ctx: click.Context) -> None:
    """Rosenblatt's Mark I Perceptron, simulated. With no command, watch OR being learnt."""
    if ctx.invoked_subcommand is None:
        import_module("marki.cli.watch").command.main([], "marki watch", standalone_mode=False)


def main() -> None:
    """Run the command line, and exit. Bad input gets one line on stderr, and status 2."""
    # Our matrices are small: starting BLAS's threads would cost more than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and tables make many objects that last, and looking them over takes a fifth of a run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    _set_encodings()
    try:
        with raising_terminated(), warnings.catch_warnings(action="once", category=InputWarning):
            warnings.showwarning = _show_warning
            _run_asking()
    except InputError as error:
        _fail(error.message, *questions.offers(error.choices))
    except KeyboardInterrupt as interruption:  # at a question
        sys.exit(exit_status(interruption))
    except MemoryError:
        _fail("There is not enough memory for this job. Try fewer records or units.")
    except OSError as error:
        _drop_output()
        _fail(f"{error.filename or 'The output'} failed: {error.strerror}.")


def _run_asking() -> None:
    """Run the command. In a terminal, a question's answer joins its options, and it runs again."""
    while True:
        try:
            marki(prog_name="marki")
        except InputError as error:
            if not (error.choices and questions.can_ask()):
                raise
            end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
            sys.argv[end:end] = questions.ask(error)


def _set_encodings() -> None:
    """Files and pipes get UTF-8. A terminal keeps its encoding, with missing signs spelt out."""
    codecs.register_error("spell_out", escaping.spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keeps_its_own = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            encoding = stream.encoding if keeps_its_own else "utf-8"
            stream.reconfigure(encoding=encoding, errors="spell_out")


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """As a plain notice: a file's name and line would mean nothing to the user."""
    notice(with_options(message) if isinstance(message, InputWarning) else str(message))


def _drop_output() -> None:
    """Otherwise Python would try the failed write again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, *more: str) -> None:
    notice(f"marki: {message}", *more)
    sys.exit(2)
