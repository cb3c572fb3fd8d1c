"""Records that marki makes itself."""

from string import ascii_uppercase

# The kinds of card with their classes. Settings need these names, without the code that draws them.
STIMULI = {
    "letters": tuple(ascii_uppercase),
    "bars": ("horizontal", "vertical"),
    "shapes": ("circle", "diamond", "square"),
    "marks": ("left", "right"),
}
TYPEFACES = ("sans", "serif")
