"""The words that the page's own HTML and JavaScript show, by the keys under which they ask."""

from marki.language import _


def page_words() -> dict[str, str]:
    """Every word, in the current language. JavaScript fills in the fields."""
    return {
        "name": _("Mark I Perceptron"),
        "canvas": _("Mark I Perceptron. H lists the keys. Escape and then Tab leaves."),
        "controls": _("Controls"),
        "starting": _("Starting the machine…"),
        "needs_script": _("Scripts do not run here. Download this page, and open it in a browser."),
        "stopped": _("marki has stopped: {reason}"),
        "bar": _("Files and sharing"),
        "scenarios": _("Scenarios"),
        "play": _("Draw"),
        "play_hint": _("Teach a machine with your own drawings, or with cards held up to a camera"),
        "open": _("Open…"),
        "open_hint": _("A table, a scenario with its tables, a saved machine or a picture"),
        "folder": _("Folder…"),
        "folder_hint": _("A folder with a subfolder of pictures for each class"),
        "table": _("Table"),
        "table_hint": _("Download the worked table"),
        "link": _("Copy link"),
        "save": _("Save as a page"),
        "about": _("About"),
        "about_text": _(
            "This is marki, a hardware simulator of Rosenblatt's Mark I Perceptron. All of it runs "
            "in this page, which sends nothing to anyone. It carries the works of others, under "
            "these licences."
        ),
        "close": _("Close"),
        "copy": _("Copy this link:"),
        "copied": _("Copied a link to this set-up and step."),
        "not_copied": _("Here is a link to this set-up and step."),
        "local_link": _("It leads to this file, on this computer."),
        "holds_records": _("It holds your records, and anyone who has it can read them."),
        "saved": _("Downloaded a page of its own as marki-page.html."),
        "no_full_screen": _("This browser allows no full screen here."),
        "too_large": _("That is more than 250 MB, which is the limit."),
        "unreadable": _("This browser cannot read {name}. Save it as PNG or JPEG, or remove it."),
    }
