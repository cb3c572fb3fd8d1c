"""The largest jobs that marki takes on. Past these it refuses at once."""

from marki.errors import InputError

FILE_BYTES = 250_000_000
SCENARIO_BYTES = 10_000_000
RECORDS = 1_000_000
INPUTS = 10_000
CELLS = 100_000_000  # records × inputs, or records × association units
GATE_INPUTS = 16
KNOBS = 100_000
BAYESIAN_KNOBS = 5_000  # it solves a system of this size
HIDDEN_WEIGHTS = 1_000_000  # inputs × hidden units
VOTED_WEIGHTS = 250_000_000  # members × knobs
CLASSES = 256
VALUES = 2_000  # different targets that are taken as numbers
COLUMNS = INPUTS + CLASSES
DIGITS = 40
EXPONENT = 50  # so that even a sum of products stays within floats, for dials and plots
RETINA_SIDE = 100
IMAGE_PIXELS = 120_000_000
EPOCHS = 10_000_000
STEPS = 1_000_000_000
TRACED_VALUES = 50_000_000  # in a trace that is held as arrays
RUNS = 100_000  # in one sweep
WORKERS = 1024

# Films, tours and translations
FILMED_STEPS = 1_000_000
SLIDES = 500
GIF_PIXELS = 1920 * 1080
SHOWN_SECONDS = 3600  # of a film, of a tour's stop, and of an exhibit's wait for a touch
TOUR_STOPS = 100
TOUR_LANGUAGES = 12
TOUR_PICTURE_BYTES = 100_000_000  # of all its pictures, once they are scaled down
TITLE_CHARACTERS = 80
CAPTION_CHARACTERS = 400
TRANSLATION_BYTES = 5_000_000
MESSAGE_CHARACTERS = 1000

# A file for `marki check`, and its scenario
WORKED_BYTES = 5_000_000
WORKED_UNPACKED_BYTES = 20_000_000  # of a workbook or a Word document
WORKED_PARTS = 1_000  # likewise
PDF_PAGES = 50
PDF_UNPACKED_BYTES = 50_000_000  # of its text, fonts and pictures
WORKED_ROWS = 10_000
WORKED_LINES = 5 * WORKED_ROWS
WORKED_LINE_CHARACTERS = 100_000
WORKED_CELLS = 1_000_000
WORKED_COLUMNS = 1_000  # a hundred knobs need 800 at most
WORKED_RECORDS = 1_000
WORKED_KNOBS = 100

# Quizzes and rosters
EXERCISES = 500
EXERCISE_CORRECTIONS = 12
STUDENTS = 2_000  # in one quiz
ROSTER_BYTES = 5_000_000
ROSTER_LINES = 20_000
ID_CHARACTERS = 100

# A folder or a zip for `marki grade`
SUBMITTED_FILES = 10_000
SUBMITTED_BYTES = 250_000_000  # unpacked, of the files that are opened
ZIP_INDEX_BYTES = 10_000_000  # the list of its files, which is read whole


def refuse_over(limit: int, amount: int, what: str) -> None:
    """`what` names the things counted, such as "records in pets.csv"."""
    if amount > limit:
        raise InputError(f"Too many {what}: {amount:,}. The limit is {limit:,}.")
