"""Buttons that name their key, and show without colour whether they can be pressed."""

from rich.text import Text
from textual.widgets import Button


class KeyButton(Button, can_focus=False):
    """Runs the screen's action of the same name as its id."""

    def __init__(self, name: str, key: str, action: str = "") -> None:
        super().__init__(id=name.lower(), action=action or f"screen.{name.lower()}", compact=True)
        self.words, self.key = name, key
        self.active_effect_duration = 0  # it would swallow a quick second click
        self.offer(True)

    def offer(self, enabled: bool, words: str = "") -> None:
        left, right = "[]" if enabled else "  "
        label = f"{left}{self.key} {words or self.words}{right}"
        if label != str(self.label):
            self.refresh(layout=len(label) != len(str(self.label)))
            self.label, self.disabled = Text(label), not enabled
