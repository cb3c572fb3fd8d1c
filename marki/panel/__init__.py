"""The machine's front panel, for any host: it opens no window and imports no graphics library.

`model/` holds the state and the commands that change it. `parts/` draw the machine and its
controls, `views/` draw the plots and tables below it, and `layout.py` puts them in their places.

A host, such as `marki.desktop`, makes a `Panel`. For each frame it calls `Panel.tick`, passes its
events to an `EventHandler`, and calls `layout.show`. Of the calls that this lists on a `Canvas`, it
paints those in the patches that a `FrameComparer` finds changed.
"""
