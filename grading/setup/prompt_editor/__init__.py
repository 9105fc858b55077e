"""The prompt editor: its form, its buttons, and the previews that workers make for it."""
