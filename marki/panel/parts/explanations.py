"""What the panel says when a part is pressed."""

from marki.language import N_

EXPLANATIONS = {
    "sensors": N_(
        "The sensors give the inputs x. Press one to flip it, then say the right answer."
    ),
    "bias": N_("The bias input never changes, so its knob shifts the boundary without turning it."),
    "retina": N_("The real retina had 20 by 20 photocells (reported). The figure lights them."),
    "knobs": N_(
        "Each weight is a potentiometer that a motor turns. Drag a knob to turn it yourself."
    ),
    "wall": N_(
        "Each dial is a motor-driven weight on one association unit. A ring shows that it fires."
    ),
    "meter": N_("The meter shows the sum: each input times its weight, all added up."),
    "lamps": N_("A response unit compares its sum with the threshold, and lights its answer."),
    "boundary": N_("On the line the sum equals the threshold. The arrow points to the high side."),
    "table": N_("The table that a student works by hand, with one row for each record shown."),
    "wires": N_("A unit fires when enough more of its + wires than of its − wires are lit."),
    "hidden": N_("A hidden unit has fixed weights. It is high when its own sum is above 0."),
    "feedback": N_("The last answer comes back as one more input, so the machine has a memory."),
    "plugboard": N_("Each wire joins a photocell to an association unit. Press a socket to see."),
    "deck": N_("Each card has a tick if the knobs, as they stand now, would get it right."),
    "agreement": N_(
        "The textbook rule runs beside the machine, mistakes and all. This tells if they agree."
    ),
}
